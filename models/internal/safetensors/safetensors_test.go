package safetensors

import (
	"encoding/binary"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func file(header string, data ...byte) string {
	return string(binary.LittleEndian.AppendUint64(nil, uint64(len(header)))) + header + string(data)
}

func folder(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestShardsAreWidened(t *testing.T) {
	set, err := Open(folder(t, map[string]string{
		"model.safetensors.index.json": `{"weight_map": {"half": "a", "brain": "a", "full": "b"}}`,
		"a": file(`{"__metadata__": {"format": "pt"},
			"half": {"dtype": "F16", "shape": [2], "data_offsets": [0, 4]},
			"brain": {"dtype": "BF16", "shape": [1, 2], "data_offsets": [4, 8]}}`,
			0x00, 0x3c, 0x00, 0xc1, 0x80, 0x3f, 0x20, 0xc0),
		"b": file(`{"full": {"dtype": "F32", "shape": [2], "data_offsets": [0, 8]}}`,
			0, 0, 0x80, 0x3f, 0, 0, 0x20, 0xc0),
	}))
	if err != nil {
		t.Fatal(err)
	}
	defer set.Close()
	if got := set.Names(); !slices.Equal(got, []string{"brain", "full", "half"}) {
		t.Fatalf("names = %v", got)
	}
	for _, name := range set.Names() {
		tensor, _ := set.Tensor(name)
		got := make([]float32, 2)
		if err := tensor.ReadFloat32(got, 0); err != nil || !slices.Equal(got, []float32{1, -2.5}) {
			t.Errorf("%s = %v, %v", name, got, err)
		}
		if tensor.ReadFloat32(got, 1) == nil {
			t.Errorf("%s was read past its end", name)
		}
	}
}

func TestLongReadFromAnOffset(t *testing.T) {
	var data []byte
	for i := range 50000 {
		data = binary.LittleEndian.AppendUint32(data, math.Float32bits(float32(i)))
	}
	set, err := Open(folder(t, map[string]string{
		"model.safetensors": file(`{"w": {"dtype": "F32", "shape": [50000], "data_offsets": [0, 200000]}}`, data...),
	}))
	if err != nil {
		t.Fatal(err)
	}
	defer set.Close()
	tensor, _ := set.Tensor("w")
	got := make([]float32, 49993)
	if err := tensor.ReadFloat32(got, 7); err != nil {
		t.Fatal(err)
	}
	for i, v := range got {
		if v != float32(i+7) {
			t.Fatalf("element %d = %v", i+7, v)
		}
	}
}

func TestBadFilesAreRefused(t *testing.T) {
	const single, index = "model.safetensors", "model.safetensors.index.json"
	for _, c := range []struct{ name, content, want string }{
		{"other", "", "has neither"},
		{single, "", "no header"},
		{single, "version https://git-lfs", "another format"},
		{single, file(`{"w": {"dtype": "F32", "shape": [1], "data_offsets": [0, 4]}}`, 1, 2), "truncated"},
		{single, file(`{"w": {"dtype": "F32", "shape": [2], "data_offsets": [0, 4]}}`, 1, 2, 3, 4), "do not fit"},
		{single, file(`{"w": {"dtype": "F32", "shape": [4294967296, 4294967296], "data_offsets": [0, 0]}}`), "impossible shape"},
		{index, `{"weight_map": {"w": "../w"}}`, "outside its folder"},
		{index, `{"weight_map": {"w": "absent"}}`, "absent"},
	} {
		if _, err := Open(folder(t, map[string]string{c.name: c.content})); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: error %v, want %q", c.content, err, c.want)
		}
	}
}
