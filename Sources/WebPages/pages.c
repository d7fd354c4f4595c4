// The compiler copies each file into the program, and builds it again when one changes.
#include "pages.h"

#include <string.h>

#pragma clang diagnostic ignored "-Wc23-extensions"

static const struct {
  const char *name;
  const unsigned char *text;
} pages[] = {
    {"ar/gate.js", (const unsigned char[]){
#embed "app/ar/gate.js"
    , 0}}, {"ar/index.js", (const unsigned char[]){
#embed "app/ar/index.js"
    , 0}}, {"ar/library.js", (const unsigned char[]){
#embed "app/ar/library.js"
    , 0}}, {"ar/settings.js", (const unsigned char[]){
#embed "app/ar/settings.js"
    , 0}}, {"ar/viewers.js", (const unsigned char[]){
#embed "app/ar/viewers.js"
    , 0}}, {"calculator.svg", (const unsigned char[]){
#embed "app/calculator.svg"
    , 0}}, {"core/api.js", (const unsigned char[]){
#embed "app/core/api.js"
    , 0}}, {"core/appearance.js", (const unsigned char[]){
#embed "app/core/appearance.js"
    , 0}}, {"core/dom.js", (const unsigned char[]){
#embed "app/core/dom.js"
    , 0}}, {"core/forms.js", (const unsigned char[]){
#embed "app/core/forms.js"
    , 0}}, {"core/guard.js", (const unsigned char[]){
#embed "app/core/guard.js"
    , 0}}, {"core/icons.js", (const unsigned char[]){
#embed "app/core/icons.js"
    , 0}}, {"core/overlays.js", (const unsigned char[]){
#embed "app/core/overlays.js"
    , 0}}, {"core/paging.js", (const unsigned char[]){
#embed "app/core/paging.js"
    , 0}}, {"core/problems.js", (const unsigned char[]){
#embed "app/core/problems.js"
    , 0}}, {"core/saver.js", (const unsigned char[]){
#embed "app/core/saver.js"
    , 0}}, {"core/words.js", (const unsigned char[]){
#embed "app/core/words.js"
    , 0}}, {"gate/calculator.js", (const unsigned char[]){
#embed "app/gate/calculator.js"
    , 0}}, {"gate/frame.js", (const unsigned char[]){
#embed "app/gate/frame.js"
    , 0}}, {"gate/lock-screen.js", (const unsigned char[]){
#embed "app/gate/lock-screen.js"
    , 0}}, {"gate/pad.js", (const unsigned char[]){
#embed "app/gate/pad.js"
    , 0}}, {"gate/recover.js", (const unsigned char[]){
#embed "app/gate/recover.js"
    , 0}}, {"gate/recovery-keys.js", (const unsigned char[]){
#embed "app/gate/recovery-keys.js"
    , 0}}, {"gate/security-key.js", (const unsigned char[]){
#embed "app/gate/security-key.js"
    , 0}}, {"gate/setup.js", (const unsigned char[]){
#embed "app/gate/setup.js"
    , 0}}, {"icon.svg", (const unsigned char[]){
#embed "app/icon.svg"
    , 0}}, {"index.html", (const unsigned char[]){
#embed "app/index.html"
    , 0}}, {"journal/attachments.js", (const unsigned char[]){
#embed "app/journal/attachments.js"
    , 0}}, {"journal/editor.js", (const unsigned char[]){
#embed "app/journal/editor.js"
    , 0}}, {"journal/journal.js", (const unsigned char[]){
#embed "app/journal/journal.js"
    , 0}}, {"journal/recorder.js", (const unsigned char[]){
#embed "app/journal/recorder.js"
    , 0}}, {"library/actions.js", (const unsigned char[]){
#embed "app/library/actions.js"
    , 0}}, {"library/changes.js", (const unsigned char[]){
#embed "app/library/changes.js"
    , 0}}, {"library/grid.js", (const unsigned char[]){
#embed "app/library/grid.js"
    , 0}}, {"library/library.js", (const unsigned char[]){
#embed "app/library/library.js"
    , 0}}, {"library/listing.js", (const unsigned char[]){
#embed "app/library/listing.js"
    , 0}}, {"library/pickers.js", (const unsigned char[]){
#embed "app/library/pickers.js"
    , 0}}, {"library/tiles.js", (const unsigned char[]){
#embed "app/library/tiles.js"
    , 0}}, {"library/tools.js", (const unsigned char[]){
#embed "app/library/tools.js"
    , 0}}, {"library/upload.js", (const unsigned char[]){
#embed "app/library/upload.js"
    , 0}}, {"main.js", (const unsigned char[]){
#embed "app/main.js"
    , 0}}, {"scan/camera.js", (const unsigned char[]){
#embed "app/scan/camera.js"
    , 0}}, {"scan/corners.js", (const unsigned char[]){
#embed "app/scan/corners.js"
    , 0}}, {"scan/scanner.js", (const unsigned char[]){
#embed "app/scan/scanner.js"
    , 0}}, {"scan/scans.js", (const unsigned char[]){
#embed "app/scan/scans.js"
    , 0}}, {"settings/backup.js", (const unsigned char[]){
#embed "app/settings/backup.js"
    , 0}}, {"settings/coercion.js", (const unsigned char[]){
#embed "app/settings/coercion.js"
    , 0}}, {"settings/keys.js", (const unsigned char[]){
#embed "app/settings/keys.js"
    , 0}}, {"settings/reports.js", (const unsigned char[]){
#embed "app/settings/reports.js"
    , 0}}, {"settings/rows.js", (const unsigned char[]){
#embed "app/settings/rows.js"
    , 0}}, {"settings/settings.js", (const unsigned char[]){
#embed "app/settings/settings.js"
    , 0}}, {"shell.js", (const unsigned char[]){
#embed "app/shell.js"
    , 0}}, {"storage.js", (const unsigned char[]){
#embed "app/storage.js"
    , 0}}, {"style/base.css", (const unsigned char[]){
#embed "app/style/base.css"
    , 0}}, {"style/gate.css", (const unsigned char[]){
#embed "app/style/gate.css"
    , 0}}, {"style/library.css", (const unsigned char[]){
#embed "app/style/library.css"
    , 0}}, {"style/overlays.css", (const unsigned char[]){
#embed "app/style/overlays.css"
    , 0}}, {"style/screens.css", (const unsigned char[]){
#embed "app/style/screens.css"
    , 0}}, {"style/viewers.css", (const unsigned char[]){
#embed "app/style/viewers.css"
    , 0}}, {"viewers/archive.js", (const unsigned char[]){
#embed "app/viewers/archive.js"
    , 0}}, {"viewers/book.js", (const unsigned char[]){
#embed "app/viewers/book.js"
    , 0}}, {"viewers/info.js", (const unsigned char[]){
#embed "app/viewers/info.js"
    , 0}}, {"viewers/mail.js", (const unsigned char[]){
#embed "app/viewers/mail.js"
    , 0}}, {"viewers/players.js", (const unsigned char[]){
#embed "app/viewers/players.js"
    , 0}}, {"viewers/text.js", (const unsigned char[]){
#embed "app/viewers/text.js"
    , 0}}, {"viewers/viewer.js", (const unsigned char[]){
#embed "app/viewers/viewer.js"
    , 0}}, {"viewers/zoom.js", (const unsigned char[]){
#embed "app/viewers/zoom.js"
    , 0}},
};

const char *web_page(const char *name) {
  for (size_t index = 0; index < sizeof pages / sizeof *pages; index++) {
    if (strcmp(pages[index].name, name) == 0) return (const char *)pages[index].text;
  }
  return NULL;
}
