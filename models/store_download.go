package models

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gloss/gloss/models/internal/convert"
	"github.com/gloss/gloss/models/internal/hub"
)

// checkReachable fails at once, without writing or waiting for a lock, when m
// needs the network and the store is offline.
func (s *Store) checkReachable(m source) error {
	if !s.Offline || m.path != "" {
		return nil
	}
	present, absent := splitPresent(m.pinned(), s.incomingDir(m.id))
	if m.inCatalogue() && len(absent) == 0 {
		return nil
	}
	if s.check(m) == nil { // another process has just finished it and deleted the originals
		return nil
	}
	cause := fmt.Sprintf("it is not in %s", s.Dir)
	if len(present) > 0 {
		cause = fmt.Sprintf("%s lacks %s", s.incomingDir(m.id), fileNames(absent))
	}
	return fmt.Errorf("%s, and Gloss is offline. Try again without --offline, or %s", cause, s.byHand(m))
}

// byHand ends a message with the ways to get m without a download.
func (s *Store) byHand(m source) string {
	advice := fmt.Sprintf("copy the folder %s from another machine's store into %s", m.id, s.Dir)
	if !m.inCatalogue() {
		return advice + ", or download the model yourself and name its path"
	}
	return fmt.Sprintf("%s, or copy these files of %s into %s: %s", advice, m.repo, s.incomingDir(m.id), fileNames(m.pinned()))
}

func (s *Store) downloadError(ctx context.Context, m source, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return fmt.Errorf("download failed: %w. Try again to resume, or set HF_ENDPOINT to a mirror of the hub, or %s", err, s.byHand(m))
}

// gather leaves verified copies of files in dir, and downloads those that are
// not there. It first checks for room for them and for extra bytes more.
func (s *Store) gather(ctx context.Context, m source, files []hub.File, dir string, extra int64) error {
	if err := s.CheckDisk(remaining(files, dir) + extra); err != nil {
		return err
	}
	present, absent := splitPresent(files, dir)
	err := eachFile(present, s.reporter(m, "verifying"), func(f hub.File, onProgress func(int64)) error {
		return f.Verify(ctx, filepath.Join(dir, f.Name), onProgress)
	})
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil:
		return fmt.Errorf("%w; copy it again from %s at %s, or delete it to have it downloaded", err, m.repo, m.revision)
	case len(absent) == 0:
		return nil
	case s.Offline:
		return errors.Join(errAbsent, s.checkReachable(m))
	}

	client, err := hub.FromEnv()
	if err != nil {
		return s.downloadError(ctx, m, err)
	}
	client.OnWait = func(wait time.Duration) {
		s.notify(m, fmt.Sprintf("the hub is busy, and asks to wait %v; the download then goes on", wait.Round(time.Second)))
	}
	// Settings come before weights, so a model that cannot be converted is
	// refused before its gigabytes are fetched.
	unproven := m.role.takesGGUF() && !m.inCatalogue()
	return eachFile(absent, s.reporter(m, "downloading"), func(f hub.File, onProgress func(int64)) error {
		if unproven && weightsFile.MatchString(f.Name) {
			if err := convert.Supported(dir); err != nil {
				return err
			}
			unproven = false
		}
		err := client.Download(ctx, m.repo, m.revision, f, filepath.Join(dir, f.Name), onProgress)
		if err == nil || ctx.Err() == nil && m.entry.template() != "" && slices.Contains(templateFiles, f.Name) {
			return nil
		}
		return s.downloadError(ctx, m, err)
	})
}

func (s *Store) notify(m source, notice string) {
	if s.OnProgress != nil {
		s.OnProgress(Progress{Model: m.name, Notice: notice})
	}
}

// eachFile calls do for every file, and reports their progress as one sum.
func eachFile(files []hub.File, report func(done, total int64), do func(hub.File, func(done int64)) error) error {
	var before int64
	total := totalSize(files)
	for _, f := range files {
		report(before, total)
		if err := do(f, func(done int64) { report(before+min(done, f.Size), total) }); err != nil {
			return err
		}
		before += f.Size
	}
	return nil
}

func splitPresent(files []hub.File, dir string) (present, absent []hub.File) {
	for _, f := range files {
		if exists(filepath.Join(dir, f.Name)) {
			present = append(present, f)
		} else {
			absent = append(absent, f)
		}
	}
	return present, absent
}

func remaining(files []hub.File, dir string) (size int64) {
	for _, f := range files {
		size += f.Remaining(filepath.Join(dir, f.Name))
	}
	return size
}

func totalSize(files []hub.File) (size int64) {
	for _, f := range files {
		size += f.Size
	}
	return size
}

func fileNames(files []hub.File) string {
	var names []string
	for _, f := range files {
		names = append(names, f.Name)
	}
	return strings.Join(names, ", ")
}
