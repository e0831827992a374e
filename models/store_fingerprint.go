package models

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// A large file is known by its size and this many evenly spaced samples.
// Training changes nearly every weight, so they tell models apart; they are no
// check for damage.
const (
	sampleCount = 256
	sampleSize  = 1 << 10
)

// settingsFiles are the files besides the weights that decide what a model
// computes. Each is optional, but for the first two.
var settingsFiles = []string{
	"config.json", "tokenizer.json", "tokenizer_config.json", "chat_template.jinja",
	"1_Pooling/config.json", "sentence_bert_config.json", "model.safetensors.index.json",
}

func fingerprint(parts ...string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", parts))
	return fmt.Sprintf("%x", sum[:16])
}

// sample fingerprints a file by its content alone, reading little of it.
func sample(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return "", err
	}
	size := info.Size()
	data := make([]byte, min(size, sampleCount*sampleSize))
	if size == int64(len(data)) {
		_, err = f.ReadAt(data, 0)
	} else {
		for i := int64(0); i < sampleCount && err == nil; i++ {
			_, err = f.ReadAt(data[i*sampleSize:][:sampleSize], (size-sampleSize)*i/(sampleCount-1))
		}
	}
	return fingerprint(fmt.Sprintf("%d %x", size, sha256.Sum256(data))), err
}

// sampleFolder fingerprints the settings and the named weights in dir.
func sampleFolder(dir string, weights []string, quant string) (string, error) {
	parts := []string{quant}
	for _, name := range slices.Concat(settingsFiles, weights) {
		digest, err := sample(filepath.Join(dir, name))
		if errors.Is(err, fs.ErrNotExist) {
			continue // whoever reads the folder says what it lacks
		}
		if err != nil {
			return "", err
		}
		parts = append(parts, name, digest)
	}
	return fingerprint(parts...), nil
}
