package extension

import (
	"crypto/sha256"
	"encoding/json"
	"testing"
)

func TestTheIDFollowsFromTheKey(t *testing.T) {
	var parsed struct{ Key []byte }
	if err := json.Unmarshal(joined("manifest.json"), &parsed); err != nil {
		t.Fatal(err)
	}
	var id []byte
	sum := sha256.Sum256(parsed.Key)
	for _, b := range sum[:16] {
		id = append(id, 'a'+b>>4, 'a'+b&15)
	}
	if string(id) != ID {
		t.Errorf("the key gives %s", id)
	}
}
