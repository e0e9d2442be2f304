package privacy

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

func passAll(s *Filter, contentType, body string, size int) (string, error) {
	stream, out := s.NewStream(contentType), ""
	for _, part := range append(slices.Collect(slices.Chunk([]byte(body), size)), nil) {
		passed, err := stream.Pass(part, part == nil)
		if err != nil {
			return out, err
		}
		out += string(passed)
	}
	return out, nil
}

func TestAStreamHidesTheSameWhereverItIsCut(t *testing.T) {
	t.Parallel()
	s := &Filter{Secrets: []Secret{{"KEY", "walrus quartz"}}, Masks: Masks{Tokens: true}}
	const row = `{"a":"walrus%20quartz","token":"Zx81Kq0pLm37Vb52","card":4111111111111111,"say":"\"4111111111111111\" é"},`
	const want = `{"a":"{{secret:KEY}}","token":"[masked]","card":"[masked]","say":"\"[masked]\" é"},`
	for _, size := range []int{997, 4099, reach, 1 << 20} {
		if got, err := passAll(s, "application/json", strings.Repeat(row, 400), size); err != nil || got != strings.Repeat(want, 400) {
			t.Errorf("in parts of %d: %v, and beside the right rows %.300q", size, err, strings.ReplaceAll(got, want, ""))
		}
	}
}

func TestAStreamPassesAFileWholeOrNotAtAll(t *testing.T) {
	t.Parallel()
	s := &Filter{Secrets: []Secret{{"KEY", "walrus quartz"}, {"CVC", "217"}}}
	file := strings.Repeat("\x00\xff 217 \x01", 9000)
	if got, err := passAll(s, "", file, 5000); err != nil || got != file {
		t.Errorf("a file was changed: %v", err)
	}
	for _, body := range []string{file + "walrus quartz" + file, "\xff\xfe" + strings.Join(strings.Split("is walrus quartz ", ""), "\x00")} {
		if got, err := passAll(s, "", body, 5000); !errors.Is(err, ErrInBinary) || strings.Contains(got, "w") {
			t.Errorf("a file with a secret gave %v", err)
		}
	}
}

func TestAStreamDoesNotHoldBackAnEvent(t *testing.T) {
	t.Parallel()
	stream := (&Filter{Secrets: []Secret{{"KEY", "walrus quartz"}}}).NewStream("text/event-stream")
	if got, _ := stream.Pass([]byte("data: 1\n\ndata: walrus"), false); string(got) != "data: 1\n\n" {
		t.Errorf("got %q", got)
	}
}
