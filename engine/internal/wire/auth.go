package wire

import (
	"crypto/subtle"
	"net"

	"github.com/dolthub/vitess/go/mysql"
	querypb "github.com/dolthub/vitess/go/vt/proto/query"
)

// account is the one user. It checks both of the password scrambles that clients send.
type account struct {
	password []byte
	needsTLS bool
}

func (a *account) DefaultAuthMethodDescription() mysql.AuthMethodDescription {
	return mysql.MysqlNativePassword
}

func (a *account) AuthMethods() []mysql.AuthMethod {
	return []mysql.AuthMethod{mysql.NewMysqlNativeAuthMethod(a, a), anyTransport{mysql.NewSha2CachingAuthMethod(a, nil, a)}}
}

// anyTransport offers caching_sha2_password without TLS too. The scramble always settles it here,
// so the password itself is never asked for.
type anyTransport struct{ mysql.AuthMethod }

func (anyTransport) HandleUser(*mysql.Conn, string) bool { return true }

// HandleUser leaves the name to check, so that a wrong name and a wrong password look alike.
func (a *account) HandleUser(string, net.Addr) bool { return true }

func (a *account) UserEntryWithHash(c *mysql.Conn, salt []byte, user string, reply []byte, _ net.Addr) (mysql.Getter, error) {
	return a, a.check(c, user, reply, mysql.ScrambleMysqlNativePassword(salt, a.password))
}

func (a *account) UserEntryWithCacheHash(c *mysql.Conn, salt []byte, user string, reply []byte, _ net.Addr) (mysql.Getter, mysql.CacheState, error) {
	if err := a.check(c, user, reply, mysql.ScrambleCachingSha2Password(salt, a.password)); err != nil {
		return nil, mysql.AuthRejected, err
	}
	return a, mysql.AuthAccepted, nil
}

func (a *account) Get() *querypb.VTGateCallerID { return &querypb.VTGateCallerID{Username: User} }

func (a *account) check(c *mysql.Conn, user string, reply, want []byte) error {
	// The library's own RequireSecureTransport sends an error, and then lets the client in.
	if a.needsTLS && !c.TLSEnabled() {
		const secureTransportRequired = 3159
		return mysql.NewSQLError(secureTransportRequired, mysql.SSUnknownSQLState, "this server takes only connections with TLS")
	}
	if len(want) == 0 || subtle.ConstantTimeCompare(reply, want) != 1 || user != User {
		return mysql.NewSQLError(mysql.ERAccessDeniedError, mysql.SSAccessDeniedError, "Access denied for user '%s'", user)
	}
	return nil
}
