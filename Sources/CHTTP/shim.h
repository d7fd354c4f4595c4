// libmicrohttpd is loaded at run time, so Swift needs only the types of its functions.
#include <microhttpd.h>

#define LOADED(name) typedef __typeof__(name) *name##_f

LOADED(MHD_add_connection);
LOADED(MHD_add_response_header);
LOADED(MHD_create_response_from_buffer);
LOADED(MHD_create_response_from_callback);
LOADED(MHD_destroy_response);
LOADED(MHD_lookup_connection_value);
LOADED(MHD_queue_response);

// How Swift names these cases depends on the library's version.
static const enum MHD_Result http_yes = MHD_YES;
static const enum MHD_Result http_no = MHD_NO;
static const enum MHD_ValueKind http_header = MHD_HEADER_KIND;
static const enum MHD_ResponseMemoryMode http_copy = MHD_RESPMEM_MUST_COPY;

// The two variadic functions. This server has a thread for each connection, and no listener.
static inline struct MHD_Daemon *http_start(
    void *start, MHD_AccessHandlerCallback handle, MHD_RequestCompletedCallback complete,
    void *server, unsigned connections, size_t memory, unsigned idle_seconds) {
  return ((__typeof__(MHD_start_daemon) *)start)(
      MHD_USE_THREAD_PER_CONNECTION | MHD_USE_INTERNAL_POLLING_THREAD | MHD_USE_POLL |
          MHD_USE_NO_LISTEN_SOCKET | MHD_USE_ITC,
      0, NULL, NULL, handle, server, MHD_OPTION_NOTIFY_COMPLETED, complete, server,
      MHD_OPTION_CONNECTION_LIMIT, connections, MHD_OPTION_CONNECTION_MEMORY_LIMIT, memory,
      MHD_OPTION_CONNECTION_TIMEOUT, idle_seconds, MHD_OPTION_END);
}

static inline int http_descriptor(void *get_info, struct MHD_Connection *connection) {
  return ((__typeof__(MHD_get_connection_info) *)get_info)(
             connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}
