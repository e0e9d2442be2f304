package snss

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

// BenchmarkRead replays 10 KB of history for each tab.
func BenchmarkRead(b *testing.B) {
	for _, tabs := range []int64{500, 5000, 50000} {
		b.Run(fmt.Sprint(tabs, "tabs"), func(b *testing.B) {
			file := newFileWriter().Window(1).Marker()
			for id := int64(2); id < tabs+2; id++ {
				file = file.Place(1, id, id)
				for index := range int64(10) {
					file = file.Entry(id, index, fmt.Sprintf("https://site%d.example/page/%d", id, index), "The title of a page", 890)
				}
			}
			root := tree{"Default/Sessions/Session_1": file}.writeTo(b, b.TempDir())
			b.SetBytes(int64(len(file)))
			b.ReportAllocs()
			for b.Loop() {
				if got := len(readDirs(root)[0].Windows[0].Tabs); got != int(tabs) {
					b.Fatalf("read %d tabs", got)
				}
			}
		})
	}
}

// BenchmarkIdleRecheck is the work that Watch does each second when nothing changes.
func BenchmarkIdleRecheck(b *testing.B) {
	b.Setenv("HOME", b.TempDir())
	scanner := newScanner(Options{Extra: []Source{{"Chromium", scenarioDir("many-500")}}})
	for b.Loop() {
		scanner.scan()
	}
}

// BenchmarkWriteToCallback is the delay from a write to Watch's report of it.
func BenchmarkWriteToCallback(b *testing.B) {
	const name = "Default/Sessions/Session_1"
	root := tree{name: oneTab("a")}.writeTo(b, b.TempDir())
	file, err := os.OpenFile(filepath.Join(root, name), os.O_WRONLY|os.O_APPEND, 0)
	must(b, err)
	defer file.Close()
	ctx, cancel := context.WithCancel(b.Context())
	defer cancel()
	reports := make(chan struct{}, 8)
	go Watch(ctx, Options{UserDataDirs: []string{root}}, func([]Profile) { reports <- struct{}{} })
	<-reports
	for i := 0; b.Loop(); i++ {
		_, err := file.Write(fileWriter{}.Entry(2, 0, fmt.Sprint(i), "", 0))
		must(b, err)
		<-reports
	}
}
