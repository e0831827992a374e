package tokenizer

import (
	"encoding/base64"
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const wordPieceJSON = `{
	"added_tokens": [{"content": "[SEP]", "special": true}],
	"normalizer": {"type": "BertNormalizer", "clean_text": true, "handle_chinese_chars": true, "strip_accents": null, "lowercase": true},
	"pre_tokenizer": {"type": "BertPreTokenizer"},
	"post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 1], "sep": ["[SEP]", 2]},
	"model": {"type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##", "max_input_chars_per_word": 12,
		"vocab": {"[UNK]": 0, "[CLS]": 1, "[SEP]": 2, "cafe": 3, "pump": 4, "##s": 5, "pum": 6, "##ps": 7, "[": 8, "]": 9, "sep": 10, "水": 11, "$": 12}}}`

var unigramJSON = `{
	"added_tokens": [{"content": "<mask>", "special": true}],
	"normalizer": {"type": "Sequence", "normalizers": [
		{"type": "Strip"},
		{"type": "Precompiled", "precompiled_charsmap": "` + mapping('X', "ab") + `"},
		{"type": "Replace", "pattern": {"Regex": "_+"}, "content": " "}]},
	"pre_tokenizer": {"type": "Sequence", "pretokenizers": [{"type": "WhitespaceSplit"}, {"type": "Metaspace"}]},
	"post_processor": {"type": "TemplateProcessing",
		"single": [{"SpecialToken": {"id": "<s>"}}, {"Sequence": {"id": "A"}}, {"SpecialToken": {"id": "</s>"}}],
		"pair": [{"SpecialToken": {"id": "<s>"}}, {"Sequence": {"id": "A"}}, {"SpecialToken": {"id": "</s>"}},
			{"SpecialToken": {"id": "</s>"}}, {"Sequence": {"id": "B", "type_id": 1}}, {"SpecialToken": {"id": "</s>", "type_id": 1}}],
		"special_tokens": {"<s>": {"ids": [0]}, "</s>": {"ids": [1]}}},
	"model": {"type": "Unigram", "unk_id": 2, "vocab": [["<s>", 0.0], ["</s>", 0.0], ["<unk>", 0.0], ["<mask>", 0.0],
		["▁", -1], ["a", -3], ["b", -3], ["c", -9], ["▁ab", -2], ["bc", -2], ["<", -5], ["s", -5], [">", -5], ["水", -4]]}}`

// mapping compiles a character map with one rule.
func mapping(from byte, to string) string {
	units := make([]uint32, 512)
	node := 256 ^ uint32(from)
	units[0] = 256 << 10                      // the root's children are at 256 ^ label
	units[node] = 1<<10 | 1<<8 | uint32(from) // its value is at node ^ 1
	units[node^1] = 1<<31 | 2                 // the second replacement
	data, _ := binary.Append(nil, binary.LittleEndian, append([]uint32{4 * 512}, units...))
	return base64.StdEncoding.EncodeToString(append(data, "?\x00"+to+"\x00"...))
}

func load(t *testing.T, json string) (*Tokenizer, error) {
	path := filepath.Join(t.TempDir(), "tokenizer.json")
	if err := os.WriteFile(path, []byte(json), 0o644); err != nil {
		t.Fatal(err)
	}
	return Load(path)
}

func both(t *testing.T) (wordPiece, unigram *Tokenizer) {
	wordPiece, err := load(t, wordPieceJSON)
	if err != nil {
		t.Fatal(err)
	}
	if unigram, err = load(t, unigramJSON); err != nil {
		t.Fatal(err)
	}
	return wordPiece, unigram
}

func TestEncode(t *testing.T) {
	w, u := both(t)
	for _, c := range []struct {
		name string
		t    *Tokenizer
		text string
		want []uint32
	}{
		{"nothing", w, " \n", nil},
		{"case and accents", w, "CAFÉ cafe\u0301", []uint32{3, 3}},
		{"longest piece first", w, "pumps", []uint32{4, 5}},
		{"an unknown part spoils a word", w, "pumpx pump", []uint32{0, 4}},
		{"a word too long", w, "pumpssssssssss", []uint32{0}},
		{"punctuation and ideographs", w, "pump$水泵pump", []uint32{4, 12, 11, 0, 4}},
		{"controls and bad bytes", w, "pu\x00m\xffp\u200b\u00a0cafe", []uint32{4, 3}},
		{"a control token as text", w, "[SEP]", []uint32{8, 10, 9}},
		{"likeliest, not longest", u, "abc", []uint32{4, 5, 9}},
		{"spaces", u, "  ab \n ab▁ab ", []uint32{8, 8, 8}},
		{"the character map and a replacement", u, "X__X", []uint32{8, 8}},
		{"unknown characters fuse", u, "a泵泵\xff水", []uint32{4, 5, 2, 13}},
		{"a template's token as text", u, "</s>", []uint32{4, 10, 2, 11, 12}},
		{"an added token as text", u, "<mask>", []uint32{4, 10, 2, 5, 11, 2, 12}},
	} {
		if got := c.t.Encode(c.text, 100); !slices.Equal(got, c.want) || c.t.Count(c.text) != len(c.want) {
			t.Errorf("%s: got %v (counted %d), want %v", c.name, got, c.t.Count(c.text), c.want)
		}
	}
}

func TestLongTexts(t *testing.T) {
	w, u := both(t)
	for _, c := range []struct {
		t     *Tokenizer
		unit  string
		times int
		want  int
	}{
		{w, "pumps ", 40000, 80000},
		{w, "a", 200000, 1},
		{w, "水", 100000, 100000}, // more than one block, with nowhere to end it
		{u, "abc ", 50000, 150000},
		{u, "bc", 100000, 100001},
	} {
		text := strings.Repeat(c.unit, c.times)
		if got := c.t.Count(text); got != c.want {
			t.Errorf("%q: %d tokens, want %d", c.unit, got, c.want)
		}
		if got, all := c.t.Encode(text, 7), c.t.Encode(text, c.want); !slices.Equal(got, all[:min(7, c.want)]) {
			t.Errorf("%q: cut to %v", c.unit, got)
		}
	}
}

func TestTemplates(t *testing.T) {
	w, u := both(t)
	for _, c := range []struct {
		template      Template
		ids, segments []uint32
	}{
		{w.Single, []uint32{1, 7, 8, 2}, []uint32{0, 0, 0, 0}},
		{w.Pair, []uint32{1, 7, 8, 2, 9, 2}, []uint32{0, 0, 0, 0, 1, 1}},
		{u.Single, []uint32{0, 7, 8, 1}, []uint32{0, 0, 0, 0}},
		{u.Pair, []uint32{0, 7, 8, 1, 1, 9, 1}, []uint32{0, 0, 0, 0, 0, 1, 1}},
	} {
		ids, segments := c.template.Apply([]uint32{7, 8}, []uint32{9})
		if !slices.Equal(ids, c.ids) || !slices.Equal(segments, c.segments) {
			t.Errorf("got %v %v, want %v %v", ids, segments, c.ids, c.segments)
		}
	}
	if w.Pair.Overhead() != 3 || u.Pair.Overhead() != 4 {
		t.Errorf("overheads %d and %d", w.Pair.Overhead(), u.Pair.Overhead())
	}
}

func TestBadFiles(t *testing.T) {
	for _, c := range []struct{ json, old, new, want string }{
		{wordPieceJSON, `"WordPiece"`, `"BPE"`, `"BPE"`},
		{wordPieceJSON, `"BertPreTokenizer"`, `"ByteLevel"`, `"ByteLevel"`},
		{wordPieceJSON, `"BertNormalizer"`, `"Nmt"`, `"Nmt"`},
		{wordPieceJSON, `"BertProcessing"`, `"ByteLevel"`, "post-processor"},
		{wordPieceJSON, `"[UNK]": 0,`, ``, "unknown token"},
		{wordPieceJSON, `12}}}`, `1`, "damaged"},
		{unigramJSON, `"unk_id": 2`, `"unk_id": 99`, "unknown token"},
		{unigramJSON, `"unk_id": 2`, `"unk_id": 2, "byte_fallback": true`, "bytes"},
		{unigramJSON, `["a", -3]`, `["a"]`, "damaged"},
		{unigramJSON, `"<s>": {"ids": [0]},`, ``, "item 1"},
		{unigramJSON, `{"Sequence": {"id": "B", "type_id": 1}},`, ``, "templates"},
		{unigramJSON, mapping('X', "ab"), mapping('X', "ab")[:40], "cut short"},
	} {
		if _, err := load(t, strings.Replace(c.json, c.old, c.new, 1)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %q: got %v, want %q", c.new, err, c.want)
		}
	}
}
