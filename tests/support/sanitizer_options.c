// The sanitizers' settings. They are compiled in, so that they hold however a test or a script starts the program.

// A crash is left to end the process as it would without them: some test modules crash on purpose.
#ifdef REPORTS
#define OPTIONS "handle_segv=0:handle_sigbus=0:log_path=" REPORTS
#else
#define OPTIONS ""
#endif

// One test module brings a second copy of a schema.
const char* __asan_default_options(void) { return OPTIONS ":detect_odr_violation=0"; }
const char* __ubsan_default_options(void) { return OPTIONS ":print_stacktrace=1"; }

// Debian's gRPC, protobuf and libstdc++ are not instrumented, so the sanitizer cannot see their synchronisation.
const char* __tsan_default_options(void) { return OPTIONS ":ignore_noninstrumented_modules=1"; }
const char* __tsan_default_suppressions(void) {
  return "called_from_lib:libgrpc.so\n"
         "called_from_lib:libgrpc++.so\n"
         "called_from_lib:libgpr.so\n"
         "called_from_lib:libabsl_synchronization.so\n";
}
