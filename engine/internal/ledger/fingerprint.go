package ledger

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"io"
	"os"
	"sync"
)

// gmac has a key that never leaves this process, so a check cannot craft two files with one fingerprint.
// It is several times as fast as SHA-256. No tag is ever shown, which is why one nonce is enough.
var gmac = sync.OnceValues(func() (cipher.AEAD, error) {
	key := make([]byte, 16)
	_, _ = rand.Read(key) // it never fails
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCM(block)
})

// fingerprint stands for every byte that the transaction can read. It is "" if they are not all in the
// ledger's own file, or cannot be read.
func (tx *Tx) fingerprint() string {
	mac, err := gmac()
	if err != nil || tx.conn == nil || !tx.ledger.isWhole() {
		return ""
	}
	file, err := os.Open(string(tx.ledger))
	if err != nil {
		return ""
	}
	defer transactions.closeWhenIdle(file)
	tags, nonce, chunk := sha256.New(), make([]byte, mac.NonceSize()), make([]byte, 64<<10)
	for tx.ctx.Err() == nil {
		n, err := io.ReadFull(file, chunk)
		if errors.Is(err, io.EOF) {
			return string(tags.Sum(nil))
		} else if err != nil && !errors.Is(err, io.ErrUnexpectedEOF) {
			break
		}
		tags.Write(mac.Seal(nil, nonce, nil, chunk[:n]))
	}
	return ""
}

// openTransactions puts off closing a ledger's file: that drops every lock that the process has on it, SQLite's too.
type openTransactions struct {
	mutex sync.Mutex
	count int
	files []*os.File
}

var transactions openTransactions

func (t *openTransactions) begin() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.count++
}

// closeWhenIdle must be called during a transaction.
func (t *openTransactions) closeWhenIdle(file *os.File) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.files = append(t.files, file)
}

func (t *openTransactions) end() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.count--; t.count == 0 {
		for _, file := range t.files {
			_ = file.Close()
		}
		t.files = nil
	}
}
