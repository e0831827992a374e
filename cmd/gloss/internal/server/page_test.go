package server

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/gloss/gloss/internal/realtest"
)

// browser is a person at the page.
type browser struct {
	*testing.T
	ctx context.Context
}

func newBrowser(t *testing.T, url string) *browser {
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("needs Chromium")
	}
	// No name resolves, so an outside asset would fail.
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	b := &browser{t, ctx}
	b.do(chromedp.EmulateViewport(1280, 800), chromedp.Navigate(url))
	return b
}

func (b *browser) do(actions ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	if err := chromedp.Do(b.ctx, actions...); err != nil {
		b.Fatal(err)
	}
}

func (b *browser) until(condition string) {
	b.Helper()
	for end := time.Now().Add(time.Minute); time.Now().Before(end); time.Sleep(30 * time.Millisecond) {
		if met, _ := chromedp.Run(b.ctx, chromedp.Evaluate[bool]("!!("+condition+")")); met {
			return
		}
	}
	text, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string]("document.body.innerText"))
	b.Fatalf("never true: %s\n%s", condition, text)
}

func (b *browser) sees(selector, text string) {
	b.Helper()
	b.until(fmt.Sprintf("[...document.querySelectorAll(%q)].some(e => e.checkVisibility() && e.textContent.includes(%q))", selector, text))
}

func (b *browser) click(selector string) { b.Helper(); b.do(chromedp.Click(chromedp.CSS(selector))) }

func (b *browser) press(keys string) { b.Helper(); b.do(chromedp.KeyEvent(keys)) }

func (b *browser) view(name, first string) {
	b.Helper()
	b.click(`nav a[href="#` + name + `"]`)
	b.until("document.activeElement.id === '" + first + "'")
}

// shoot saves a screenshot, if GLOSS_SCREENSHOTS names a folder.
func (b *browser) shoot(name string) {
	if dir := os.Getenv("GLOSS_SCREENSHOTS"); dir != "" {
		picture, _ := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
		os.WriteFile(filepath.Join(dir, name+".png"), picture, 0o644)
	}
}

func TestThePage(t *testing.T) {
	realtest.Need(t)
	s := emptySite(t, Options{})
	b := newBrowser(t, s.url)
	b.sees("#sign-in", "gloss token link")
	b.do(chromedp.Navigate(s.url + "/?owner#token=" + s.token))
	b.sees("#holdings", "Add a folder")
	b.until("!location.href.includes('token')")
	b.shoot("welcome")
	b.view("library", "folder")
	b.press(s.dir + kb.Enter)
	b.sees("#written", "7 files added")
	b.sees(".unread", "broken.pdf")
	b.shoot("library")

	b.view("ask", "question")
	b.press(based + kb.Enter)
	b.sees(".turn:has(.working) .round .passage", "Ludlow")
	b.sees(".sentence.supported", "Ludlow")
	b.click(".cite")
	b.sees("#source mark", "Ludlow")
	b.shoot("answer")
	b.press(kb.Escape)
	b.until("document.activeElement.className === 'cite' && !document.getElementById('source').checkVisibility()")
	b.click(".turn > .steps > summary")
	b.sees(".annotation", "Ludlow")
	b.click(".turn > .steps > summary")
	b.click(".correction summary")
	b.press(kb.Tab + "Leeds" + kb.Enter)
	b.sees(".saved", "gloss eval")
	b.click("#question")
	b.press("When was it founded?" + kb.Enter)
	b.sees(".rewrite", "Brightwater")
	b.click("#ask-stop")
	b.sees(".stopped", "Stopped")
	s.await(`gloss_queue_requests{lane="slow"} 0`)

	b.click("#forget")
	b.do(chromedp.SetValue(chromedp.CSS("#question"), ""), chromedp.SetValue(chromedp.CSS("#scope"), s.dir+"/hr"))
	b.press("Who earns 90,000 pounds?" + kb.Enter)
	b.sees(".outcome", "It was not enough")
	b.until("!document.getElementById('turns').textContent.includes('payroll')")
	b.click("#theme")
	b.until("getComputedStyle(document.body).backgroundColor === 'rgb(25, 26, 28)'")
	b.shoot("refusal")

	b.view("search", "query")
	b.press("gate code" + kb.Enter)
	b.sees("#hits .name", hostile)
	b.click("#hits .passage")
	b.sees("#source mark", hostile)
	b.until("document.title === 'Gloss' && document.images.length === 0")

	b.do(chromedp.EmulateViewport(360, 740))
	b.click("#source-close")
	b.view("verify", "draft")
	b.press("The rent of the east field is 9000 pounds a year. Brightwater Engineering was founded in 1978.")
	b.click("#verify")
	b.sees("#verify-status", "1 of 2 sentences supported")
	b.until("[document.documentElement, document.querySelector('main')].every(e => e.scrollWidth <= 360)")
	b.shoot("phone")
	b.click("#verdicts .words")
	// The line's baseline is a quarter of the way down the page.
	b.until("(m => m && Math.abs((m.offsetTop + m.offsetHeight) / m.parentElement.offsetHeight - 0.25) < 0.01)(document.querySelector('.sheet mark'))")
	b.shoot("pdf")

	token := s.as("reader", false, s.dir+"/hr").token
	b.do(chromedp.Navigate(s.url + "/?again#library"))
	b.click("#sign-out")
	b.sees("#sign-in", "needs a token")
	b.press(token + kb.Enter)
	b.sees("#totals", "6 files")
	b.until("document.getElementById('add-form').hidden && !document.body.textContent.includes('hr2')")
}
