// libedit is configured through variadic functions, which Swift cannot call.
#include <histedit.h>
#include <stdio.h>

static inline void edit_configure(EditLine *editor, History *lines, char *(*prompt)(EditLine *),
                                  unsigned char (*complete)(EditLine *, int), void *owner) {
  HistEvent event;
  history(lines, &event, H_SETSIZE, 100);
  el_set(editor, EL_EDITOR, "emacs");
  el_set(editor, EL_HIST, history, lines);
  el_set(editor, EL_PROMPT, prompt);
  el_set(editor, EL_CLIENTDATA, owner);
  el_set(editor, EL_ADDFN, "complete", "Complete a word", complete);
  el_set(editor, EL_BIND, "^I", "complete", NULL);
}

static inline void *edit_owner(EditLine *editor) {
  void *owner = NULL;
  el_get(editor, EL_CLIENTDATA, &owner);
  return owner;
}

static inline void edit_remember(History *lines, const char *line) {
  HistEvent event;
  history(lines, &event, H_ENTER, line);
}

static inline EditLine *edit_open(void) { return el_init("mvault", stdin, stderr, stderr); }
