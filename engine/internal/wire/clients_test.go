package wire_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/go-sql-driver/mysql"

	"github.com/hc/hc/engine"
)

func TestLogin(t *testing.T) {
	s := serve(t, project(t), engine.ServeOptions{Password: "sesame"})
	if s.Password != "" || s.Host != "127.0.0.1" {
		t.Errorf("the address is %+v", s.Address)
	}
	for _, login := range [][2]string{{"hc", "wrong"}, {"hc", ""}, {"root", ""}, {"root", "sesame"}, {"hc", "sesame"}} {
		s.User, s.Password = login[0], login[1]
		err := s.open(t).Ping()
		if right := login == [2]string{"hc", "sesame"}; right != (err == nil) || !right && !strings.Contains(err.Error(), "1045") {
			t.Errorf("%q: got %v", login, err)
		}
	}
}

func TestMariaDB(t *testing.T) {
	program, _ := exec.LookPath("mariadb")
	needs(t, "mariadb on PATH", program)
	s := serve(t, project(t), engine.ServeOptions{})
	for _, method := range []string{"mysql_native_password", "caching_sha2_password"} {
		for password, want := range map[string]string{s.Password: "total\t1\nname\tlongtext", "wrong": "Access denied"} {
			output, _ := exec.CommandContext(t.Context(), program, "--no-defaults", "--skip-ssl", "--default-auth="+method, "-N",
				"-h", s.Host, "-P", strconv.Itoa(s.Port), "-u", s.User, "-p"+password, s.Database,
				"-e", "SELECT name, line FROM symbols WHERE name = 'total'; SHOW COLUMNS FROM symbols LIKE 'name'").CombinedOutput()
			if !strings.Contains(string(output), want) {
				t.Errorf("%s: got %q, want %q", method, output, want)
			}
		}
	}
}

func TestPyMySQLAndSQLAlchemy(t *testing.T) {
	python := needs(t, "HC_TEST_PYTHON_CLIENTS, an interpreter with PyMySQL and SQLAlchemy", os.Getenv("HC_TEST_PYTHON_CLIENTS"))
	s := serve(t, project(t), engine.ServeOptions{})
	output, err := exec.CommandContext(t.Context(), python, "-W", "error::Warning", "testdata/clients.py", strconv.Itoa(s.Port), s.Password).CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	wanted := []string{"pymysql (('total', 1),)", "refused 1045", "sqlalchemy [(1,)]"}
	for _, relation := range must(engine.Schema(s.options, "")) {
		var names []string
		for _, column := range relation.Columns {
			if names = append(names, column.Name); relation.Name == "symbols" && column.Name == "name" {
				wanted = append(wanted, fmt.Sprint("comments ", relation.Doc, " ", column.Doc))
			}
		}
		wanted = append(wanted, "reflected "+relation.Name+" "+strings.Join(names, ","))
	}
	for _, want := range wanted {
		if !strings.Contains(string(output), want) {
			t.Errorf("the output lacks %q", want)
		}
	}
}

func TestTLSIsRequiredOnceItIsOffered(t *testing.T) {
	public, private, _ := ed25519.GenerateKey(nil)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: must(x509.CreateCertificate(rand.Reader, template, template, public, private))})
	where := engine.ServeOptions{TLSCert: filepath.Join(t.TempDir(), "cert"), TLSKey: filepath.Join(t.TempDir(), "key")}
	write(t, where.TLSCert, string(certificate))
	write(t, where.TLSKey, string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(private))})))
	s, roots := serve(t, project(t), where), x509.NewCertPool()
	roots.AppendCertsFromPEM(certificate)
	expect(t, s.connect(t, func(c *mysql.Config) { c.TLS = &tls.Config{RootCAs: roots, ServerName: s.Host} }), "1", "SELECT 1")
	if err := s.open(t).Ping(); err == nil || !strings.Contains(err.Error(), "only connections with TLS") {
		t.Errorf("without TLS: %v", err)
	}
}

func TestBadAddresses(t *testing.T) {
	// There is no such project, so nothing would listen even if a check were lost.
	nowhere := engine.Options{Root: filepath.Join(t.TempDir(), "absent")}
	for where, want := range map[engine.ServeOptions]string{
		{Host: "0.0.0.0"}: "needs TLS", {Host: "::"}: "needs TLS", {Host: "localhost.invalid"}: "needs TLS",
		{TLSCert: "cert"}: "both", {TLSCert: "absent", TLSKey: "absent"}: "certificate", {Port: 1 << 16}: "port", {Socket: "s", Port: 1}: "not both",
	} {
		if _, err := engine.Listen(nowhere, where); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", where, err, want)
		}
	}
}

func TestSocket(t *testing.T) {
	options, where := project(t), engine.ServeOptions{Socket: filepath.Join(t.TempDir(), "s")}
	write(t, where.Socket, "precious")
	if _, err := engine.Listen(options, where); err == nil || string(must(os.ReadFile(where.Socket))) != "precious" {
		t.Errorf("over a file: %v", err)
	}
	where.Socket += "2"
	stale := must(net.ListenUnix("unix", &net.UnixAddr{Name: where.Socket}))
	stale.SetUnlinkOnClose(false)
	if _, err := engine.Listen(options, where); err == nil || !strings.Contains(err.Error(), "another server") || stale.Close() != nil {
		t.Errorf("over a live socket: %v", err)
	}
	expect(t, serve(t, options, where).connect(t), "1", "SELECT 1")
	if mode := must(os.Stat(where.Socket)).Mode().Perm(); mode != 0o600 {
		t.Errorf("the socket's mode is %o", mode)
	}
}
