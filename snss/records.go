package snss

import (
	"bufio"
	"crypto/aes"
	"crypto/cipher"
	"crypto/pbkdf2"
	"crypto/sha1"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
)

const (
	headerSize       = 8
	versionClear     = 3
	versionEncrypted = 5
	// readBuffer holds any cleartext record whole, and stays in the CPU's cache.
	readBuffer = 128 << 10
)

var (
	errHeader    = errors.New("it is not a session file")
	errVersion   = errors.New("its format version is not supported")
	errEncrypted = errors.New("it is encrypted with a key from the system's key store")
	errCut       = errors.New("its last record is cut short")
	errDamaged   = errors.New("it holds a damaged record")
)

// A span locates a record's bytes in its file.
type span struct {
	offset int64
	size   uint32
}

// records streams a session file. Length fields are checked against the size
// of the file before anything is allocated for them.
type records struct {
	file      io.ReaderAt
	stream    *bufio.Reader
	offset    int64
	size      int64
	encrypted bool
	scratch   []byte
}

func openRecords(file io.ReaderAt, size int64) (*records, error) {
	r := &records{file: file, size: size}
	r.stream = bufio.NewReaderSize(io.NewSectionReader(file, 0, size), int(min(size, readBuffer)))
	header, err := r.take(headerSize)
	if errors.Is(err, errCut) || err == nil && string(header[:4]) != "SNSS" {
		return nil, errHeader
	}
	if err != nil {
		return nil, err
	}
	switch version := binary.LittleEndian.Uint32(header[4:]); version {
	case versionClear:
	case versionEncrypted:
		r.encrypted = true
	case 2, 4:
		return nil, errEncrypted
	default:
		return nil, fmt.Errorf("%w (%d)", errVersion, version)
	}
	return r, nil
}

// take returns the next n bytes, which are valid until the next call.
func (r *records) take(n int64) (data []byte, err error) {
	if n > r.size-r.offset {
		return nil, errCut
	}
	r.offset += n
	if n > int64(r.stream.Size()) {
		data = r.room(int(n))
		_, err = io.ReadFull(r.stream, data)
	} else {
		data, err = r.stream.Peek(int(n))
		if err == nil {
			_, err = r.stream.Discard(int(n))
		}
	}
	if err != nil && (errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)) {
		return nil, errCut
	}
	return data, err
}

func (r *records) room(n int) []byte {
	r.scratch = slices.Grow(r.scratch[:0], n)
	return r.scratch[:n]
}

// next returns a command id followed by its payload, or io.EOF at a clean end.
func (r *records) next() ([]byte, span, error) {
	if r.offset == r.size {
		return nil, span{}, io.EOF
	}
	width := int64(2)
	if r.encrypted {
		width = 4
	}
	prefix, err := r.take(width)
	if err != nil {
		return nil, span{}, err
	}
	var size [4]byte
	copy(size[:], prefix)
	at := span{r.offset, binary.LittleEndian.Uint32(size[:])}
	if at.size == 0 {
		return nil, at, errDamaged
	}
	record, err := r.take(int64(at.size))
	if err == nil && r.encrypted {
		record, err = decrypt(record)
	}
	return record, at, err
}

// reread fetches a record again, once the stream has ended.
func (r *records) reread(at span) ([]byte, error) {
	record := r.room(int(at.size))
	if n, err := r.file.ReadAt(record, at.offset); n < len(record) {
		return nil, err
	}
	if r.encrypted {
		return decrypt(record)
	}
	return record, nil
}

// fixedKey is what Chromium uses on Linux when there is no keyring.
var fixedKey = sync.OnceValues(func() (cipher.Block, error) {
	key, err := pbkdf2.Key(sha1.New, "peanuts", []byte("saltysalt"), 1, aes.BlockSize)
	if err != nil {
		return nil, err
	}
	return aes.NewCipher(key)
})

// decrypt works in place. Other systems use the v10 prefix with secret keys,
// which shows as bad padding.
func decrypt(record []byte) ([]byte, error) {
	const prefix, iv = "v10", "                "
	block, err := fixedKey()
	size := len(record) - len(prefix)
	wholeBlocks := size > 0 && size%aes.BlockSize == 0
	if err != nil || !wholeBlocks || string(record[:len(prefix)]) != prefix {
		return nil, errEncrypted
	}
	text := record[len(prefix):]
	cipher.NewCBCDecrypter(block, []byte(iv)).CryptBlocks(text, text)
	padding := int(text[size-1])
	if padding == 0 || padding > aes.BlockSize || padding == size {
		return nil, errEncrypted
	}
	for _, b := range text[size-padding:] {
		if int(b) != padding {
			return nil, errEncrypted
		}
	}
	return text[:size-padding], nil
}
