package doctor

import (
	"cmp"
	"runtime"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/klauspost/cpuid/v2"

	"github.com/gloss/gloss/index"
	"github.com/gloss/gloss/internal/native"
	"github.com/gloss/gloss/kernels/llama"
	"github.com/gloss/gloss/models"
)

const install = "unpack a release, or run `make install` in a clone"

func (r *Report) processor(threads int) {
	if runtime.GOARCH == "arm64" {
		cpuid.DetectARM()
	}
	var features []string
	for _, f := range []cpuid.FeatureID{cpuid.SSE42, cpuid.AVX, cpuid.AVX2, cpuid.FMA3, cpuid.AVXVNNI, cpuid.AVX512BW, cpuid.AVX512VNNI, cpuid.ASIMD, cpuid.ASIMDHP, cpuid.ASIMDDP, cpuid.SVE} {
		if cpuid.CPU.Has(f) {
			features = append(features, f.String())
		}
	}
	r.add("cpu", OK, "", "%s, %d threads; %s", cmp.Or(cpuid.CPU.BrandName, runtime.GOARCH), threads, strings.Join(features, " "))
}

func (r *Report) backends() {
	dir, err := native.Dir("")
	if err != nil && (models.Encoders || err != native.ErrNotFound) {
		r.add("backend", Problem, install, "%v", err)
		return
	}
	cpu, gpus, why, err := llama.Survey(dir)
	switch {
	case err != nil:
		r.add("backend", Problem, install, "%v", err)
		return
	case cpu == llama.NoBackend:
		r.add("backend", Note, install, "plain kernels, which are many times slower")
	default:
		r.add("backend", OK, "", "%s, from %s", cpu, dir)
	}
	if !models.Encoders {
		r.add("onnx", Note, install, "not in this build, so search is by keyword and answers are unchecked")
	}
	if len(gpus) > 0 {
		r.add("gpu", OK, "", "%s", strings.Join(gpus, ", "))
	} else {
		r.add("gpu", OK, "", "none in use: %v", why)
	}
}

func (r *Report) memory(set *models.Set) int64 {
	free, _ := models.FreeMemory()
	if err := set.CheckMemory(); err != nil {
		cause, remedy, _ := strings.Cut(err.Error(), ": ")
		r.add("memory", Problem, cmp.Or(remedy, "mend GLOSS_MEMORY, or unset it"), "%s", cause)
	} else if free > 0 {
		r.add("memory", OK, "", "%s free", humanize.Bytes(uint64(free)))
	}
	return free
}

func (r *Report) programs() {
	ocr, office := index.Programs()
	if ocr {
		r.add("ocr", OK, "", "Tesseract reads scans; `tesseract --list-langs` names its languages")
	} else {
		r.add("ocr", Note, "install Tesseract (Debian: apt install tesseract-ocr tesseract-ocr-chi-sim), and run `gloss sync`", "scans are not read")
	}
	if office {
		r.add("office", OK, "", "LibreOffice reads .doc, .xls, .ppt and .rtf")
	} else {
		r.add("office", Note, "install LibreOffice, and run `gloss sync`", ".doc, .xls, .ppt and .rtf are not read")
	}
}
