// Linked into each instrumented program, so that it behaves alike however it is started. The
// sanitizers' environment variables add to these.

#define SANITIZER_HOOK extern "C" [[gnu::visibility("default")]]

SANITIZER_HOOK const char* __asan_default_options() {
    return "detect_stack_use_after_return=1:check_initialization_order=1:handle_abort=1";
}

// Under X11, Qt's look for a session bus leaves one buffer behind in that library.
SANITIZER_HOOK const char* __lsan_default_suppressions() {
    return "leak:libdbus-1.so";
}

// The list of those that were used would be taken for a report.
SANITIZER_HOOK const char* __lsan_default_options() {
    return "print_suppressions=0";
}

SANITIZER_HOOK const char* __ubsan_default_options() {
    return "print_stacktrace=1";
}

SANITIZER_HOOK const char* __tsan_default_options() {
    return "second_deadlock_stack=1:atexit_sleep_ms=0";
}
