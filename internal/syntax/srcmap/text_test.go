package srcmap

import "testing"

// The source is "a: ${X}${E} b", with X supplied and E an empty stand-in.
func example() Text {
	source := Verbatim("a: ${X}${E} b")
	var b Builder
	b.Copy(source, 0, 3)
	b.Write("secret", Span{SourceStart: 3, SourceEnd: 7, Origin: Supplied})
	b.Write("", Span{SourceStart: 7, SourceEnd: 11, Origin: StandIn})
	b.Copy(source, 11, 13)
	return b.Text()
}

func TestMapping(t *testing.T) {
	text := example()
	for offset, want := range map[int]int{0: 0, 2: 2, 3: 3, 8: 3, 9: 11, 10: 12, 11: 13} {
		if got := text.Source(offset); got != want {
			t.Errorf("Source(%d) = %d, want %d", offset, got, want)
		}
	}
	for source, want := range map[int]int{1: 1, 5: 3, 8: 9, 12: 10} {
		if got := text.Offset(source); got != want {
			t.Errorf("Offset(%d) = %d, want %d", source, got, want)
		}
	}
	if start, end := text.SourceRange(4, 6); start != 3 || end != 7 {
		t.Errorf("part of a value maps to [%d, %d), want the whole placeholder", start, end)
	}
	if got := text.Slice(5, 11).Source(5); got != 12 {
		t.Errorf("a slice maps its last byte to %d, want 12", got)
	}
}

func TestOrigins(t *testing.T) {
	text := example()
	if got := text.Origins(0, 3); got != Literal {
		t.Errorf("key: %b", got)
	}
	if got := text.Origins(3, 9); got != Supplied|StandIn {
		t.Errorf("value: %b", got)
	}
}

func TestCursor(t *testing.T) {
	cursor := NewCursor("é\r\nab\nc")
	for _, c := range []struct {
		offset int
		want   Position
	}{{2, Position{1, 2}}, {5, Position{2, 2}}, {7, Position{3, 1}}, {0, Position{1, 1}}} {
		if got := cursor.Position(c.offset); got != c.want {
			t.Errorf("Position(%d) = %v, want %v", c.offset, got, c.want)
		}
	}
}
