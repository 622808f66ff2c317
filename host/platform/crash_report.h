// Says on stderr which plugin was running when the process crashed. The crash then takes its usual course.
#pragma once

#include <csignal>
#include <memory>
#include <string>

namespace runboard::host {

// Stays registered for as long as the process lives, as its module does.
class CrashSuspect {
 public:
  // `address` is of anything in the module. The first call installs the signal handlers.
  [[nodiscard]] static const CrashSuspect& add(const std::string& plugin, const void* address);

  // While it exists, this thread is in a call of the suspect. On a plugin's own threads, the stack tells instead.
  class Call {
   public:
    explicit Call(const CrashSuspect& suspect);
    Call(const Call&) = delete;
    Call& operator=(const Call&) = delete;
    ~Call();

   private:
    const CrashSuspect* outer_;
  };

 private:
  CrashSuspect(const std::string& plugin, const void* address);

  static const CrashSuspect* on_the_stack();
  static void report(int signal, siginfo_t* info, void* context);

  std::string message_;
  const void* module_;
  const CrashSuspect* earlier_ = nullptr;
};

// While it exists, a crash of this thread can be reported even if its stack has overflowed.
class CrashStack {
 public:
  CrashStack();
  CrashStack(const CrashStack&) = delete;
  CrashStack& operator=(const CrashStack&) = delete;
  ~CrashStack();

 private:
  std::unique_ptr<char[]> stack_;  // NOLINT(*-avoid-c-arrays): a vector would touch its pages.
  stack_t former_{};
};

}  // namespace runboard::host
