package wire

import (
	"crypto/tls"
	"fmt"
	"net"
	"strings"
	"time"

	"github.com/dolthub/vitess/go/mysql"
	"github.com/dolthub/vitess/go/sqltypes"
)

// fillStatus puts this server's values in the rows of SHOW STATUS and SHOW VARIABLES.
// The engine has zeros there, and mycli divides by the uptime.
func (s *server) fillStatus(c *mysql.Conn, result *sqltypes.Result) {
	if fields := result.Fields; len(fields) != 2 || fields[0].Name != "Variable_name" || fields[1].Name != "Value" {
		return
	}
	const protocolVersion = 10
	facts := map[string]any{
		"Uptime": int64(time.Since(s.started)/time.Second) + 1, "Threads_connected": len(s.processes()),
		"Queries": s.statements.Load(), "Questions": s.statements.Load(),
		"protocol_version": protocolVersion, "socket": "", "port": 0,
	}
	if tcp, ok := c.Conn.LocalAddr().(*net.TCPAddr); ok {
		facts["port"] = tcp.Port
	} else {
		facts["socket"] = c.Conn.LocalAddr()
	}
	if secure, ok := c.Conn.(*tls.Conn); ok {
		state := secure.ConnectionState()
		facts["Ssl_cipher"], facts["Ssl_version"] = tls.CipherSuiteName(state.CipherSuite), strings.Replace(tls.VersionName(state.Version), " ", "v", 1)
	}
	for _, row := range result.Rows {
		if value, ok := facts[row[0].ToString()]; ok {
			row[1] = sqltypes.NewVarChar(fmt.Sprint(value))
		}
	}
}
