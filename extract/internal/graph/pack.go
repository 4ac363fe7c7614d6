package graph

import (
	"encoding/binary"
	"slices"
	"unsafe"
)

// packer writes a file's rows as numbers, after a list of the texts that they refer to.
type packer struct {
	numbers, texts []byte
	known          map[string]int
}

func (p *packer) number(n int) { p.numbers = binary.AppendUvarint(p.numbers, uint64(n)) }

func (p *packer) flag(set bool) {
	if set {
		p.number(1)
	} else {
		p.number(0)
	}
}

func (p *packer) text(texts ...string) {
	if p.known == nil {
		p.known = map[string]int{}
	}
	for _, text := range texts {
		number, ok := p.known[text]
		if !ok {
			number = len(p.known)
			p.known[text], p.texts = number, append(binary.AppendUvarint(p.texts, uint64(len(text))), text...)
		}
		p.number(number)
	}
}

func (p *packer) bytes() []byte {
	return slices.Concat(binary.AppendUvarint(nil, uint64(len(p.known))), p.texts, p.numbers)
}

// unpacker reads what a packer wrote, and keeps it.
type unpacker struct {
	texts []string
	rest  []byte
}

func unpack(data []byte) *unpacker {
	u := &unpacker{rest: data}
	u.texts = make([]string, u.number())
	for i := range u.texts {
		size := u.number()
		u.texts[i], u.rest = unsafe.String(unsafe.SliceData(u.rest), size), u.rest[size:]
	}
	return u
}

func (u *unpacker) number() int {
	n, size := binary.Uvarint(u.rest)
	u.rest = u.rest[size:]
	return int(n)
}

func (u *unpacker) text() string { return u.texts[u.number()] }
