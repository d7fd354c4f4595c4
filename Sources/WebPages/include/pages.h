/// The text of one of the web app's files, by its path below app/. NULL if there is none.
const char *web_page(const char *name);
