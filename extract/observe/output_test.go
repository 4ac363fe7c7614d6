package observe

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestCaptureKeepsBothEndsAndNoMore(t *testing.T) {
	source, c := rand.NewChaCha8([32]byte{}), &capture{keep: 1000}
	var whole []byte
	for range 100 {
		chunk := make([]byte, source.Uint64()%50_000)
		_, _ = source.Read(chunk)
		_, _ = c.Write(chunk)
		if whole = append(whole, chunk...); len(c.tail) > 4*tailBytes {
			t.Fatalf("holds %d bytes", len(c.tail))
		}
	}
	got := c.output()
	if !bytes.Equal(got.Head, whole[:1000]) || !bytes.Equal(got.Tail, whole[len(whole)-tailBytes:]) ||
		got.Bytes != int64(len(whole)) || got.Digest != fmt.Sprintf("%x", sha256.Sum256(whole)) {
		t.Error("the capture is not that of the stream")
	}
}

func TestSecretsAreRedacted(t *testing.T) {
	body := strings.Repeat("A1", 20)
	for _, c := range [][3]string{
		{"key ", "AKIA" + body[:16], " used"},
		{"", "ghp_" + body, ""},
		{"", "xoxb-" + body, "\n"},
		{"'", "sk-" + body, "'"},
		{"", "eyJ" + body + "." + body + "." + body, ""},
		{"Authorization: Bearer ", body, ""},
		{"postgres://app:", "hunter2", "@db/x"},
		{`{"password": "`, "hunter22", `"}`},
		{"DB_PASSWORD=", "hunter22", " next"},
		{"", "-----BEGIN RSA PRIVATE KEY-----\n" + body + "\n-----END RSA PRIVATE KEY-----", "\nafter"},
		{"got ", "from the environment", "!"},
	} {
		got := Redact(c[0]+c[1]+c[2], []string{"MY_TOKEN=from the environment", "OLD_TOKEN=from the"})
		if !strings.HasPrefix(got, c[0]+"<redacted:") || !strings.HasSuffix(got, ">"+c[2]) || strings.Count(got, "<") != 1 || strings.Contains(got, c[1]) {
			t.Errorf("%q gives %q", c, got)
		}
	}
}

func TestOrdinaryOutputIsKept(t *testing.T) {
	const text = "FAILED tests/test_token.py::test_secret - assert 1 == 2\nhttp://localhost:8000/a@b task-runner-with-a-very-long-name by Some Author, true"
	if got := Redact(text, []string{"GIT_AUTHOR_NAME=Some Author", "USE_AUTH=true", "TESTS=test_token.py"}); got != text {
		t.Errorf("got %q", got)
	}
}

func FuzzASecretVariableNeverSurvives(f *testing.F) {
	f.Add("password=", "\xff://a:b@")
	f.Fuzz(func(t *testing.T, before, after string) {
		const secret = "Zq7-Zq7-Zq7"
		if got := Redact(before+secret+after, []string{"A_SECRET=" + secret}); strings.Contains(got, secret) {
			t.Errorf("got %q", got)
		}
	})
}
