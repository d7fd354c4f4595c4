// The media libraries are optional, so nothing links to them and the build needs none of their
// headers. LOADED declares a function that is looked up when it is first called. The worker loads
// the library before that; see Library.swift.
#pragma once
#include <dlfcn.h>
#include <stddef.h>
#include <stdint.h>

#define LOADED(result, name, ...)                                                            \
  static inline __attribute__((swift_name("getter:" #name "()")))                            \
  result (*_Nonnull loaded_##name(void))(__VA_ARGS__) {                                      \
    static void *address;                                                                    \
    if (!address) address = dlsym(0, #name);                                                 \
    return (result (*)(__VA_ARGS__))address;                                                 \
  }

#pragma clang diagnostic ignored "-Wnullability-completeness"

/// Any object of a library, which only that library looks into.
typedef struct Object *Handle;

// GLib
typedef struct { size_t type; uint64_t data[2]; } GValue;
typedef struct { uint32_t domain; int code; char *message; } GError;
typedef struct { uint8_t *data; unsigned length; } GByteArray;
LOADED(void, g_free, void *)
LOADED(void, g_error_free, GError *)
LOADED(void, g_object_unref, Handle)
LOADED(void, g_object_set_property, Handle, const char *, const GValue *)
LOADED(void, g_object_get_property, Handle, const char *, GValue *)
LOADED(int, g_type_check_instance_is_a, Handle, size_t)
LOADED(GValue *, g_value_init, GValue *, size_t)
LOADED(void, g_value_unset, GValue *)
LOADED(void, g_value_set_object, GValue *, Handle)
LOADED(void, g_value_take_boxed, GValue *, Handle)
LOADED(Handle, g_value_dup_object, const GValue *)
LOADED(Handle, g_value_get_boxed, const GValue *)
LOADED(Handle, g_bytes_new_static, const void *, size_t)
LOADED(void, g_bytes_unref, Handle)
LOADED(int64_t, g_date_time_to_unix, Handle)
LOADED(void, g_date_time_unref, Handle)
