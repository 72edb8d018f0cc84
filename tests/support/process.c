#include "tests/support/process.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>
#include <uv.h>

enum { CANNOT_RUN = 127, SIGNALLED = 128, POLL_MS = 10 };

static void redirect(int descriptor, const char *path, int flags) {
    const int opened = open(path, flags | O_CLOEXEC);
    if (opened < 0 || dup2(opened, descriptor) < 0) _exit(CANNOT_RUN);
}

Process process_start(const char *const *arguments, const char *input) {
    static unsigned started;
    started++;
    const char *in_path = input ? write_temp_file(formatted(".process/%u.in", started), input) : "/dev/null";
    Process process = {.out_path = write_temp_file(formatted(".process/%u.out", started), ""),
                       .err_path = write_temp_file(formatted(".process/%u.err", started), "")};
    const pid_t test = getpid();
    process.pid = fork();
    if (process.pid == 0) {
        // A failed assertion ends the test with no clean-up, so the kernel has to end its children.
        if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != test) _exit(CANNOT_RUN);
        redirect(STDIN_FILENO, in_path, O_RDONLY);
        redirect(STDOUT_FILENO, process.out_path, O_WRONLY | O_APPEND);
        redirect(STDERR_FILENO, process.err_path, O_WRONLY | O_APPEND);
        execvp(arguments[0], (char *const *)arguments);
        perror(arguments[0]);
        _exit(CANNOT_RUN);
    }
    ck_assert_int_gt(process.pid, 0);
    return process;
}

static void reap(Process *process, int flags) {
    int status = 0;
    if (!process->pid || waitpid(process->pid, &status, flags) != process->pid) return;
    process->pid = 0;
    process->status = WIFEXITED(status) ? WEXITSTATUS(status) : SIGNALLED + WTERMSIG(status);
}

bool process_is_running(Process *process) {
    reap(process, WNOHANG);
    return process->pid != 0;
}

void process_signal(const Process *process, int signal_number) {
    ck_assert_msg(process->pid > 0, "it has already ended, with status %d", process->status);
    ck_assert_int_eq(kill(process->pid, signal_number), 0);
}

void process_freeze(const Process *process) {
    process_signal(process, SIGSTOP);
    ck_assert_int_eq(waitpid(process->pid, NULL, WUNTRACED), process->pid);
}

Outcome process_wait(Process *process) {
    reap(process, 0);
    ck_assert_int_eq(process->pid, 0);
    const Outcome outcome = {process->status, read_whole_file(process->out_path, NULL),
                             read_whole_file(process->err_path, NULL)};
    // A sanitizer exits with 1, which a test of a failure would take for the status that it wants.
    const char *report = strstr(outcome.err, "Sanitizer: ");
    if (!report) report = strstr(outcome.err, ": runtime error: ");
    ck_assert_msg(!report, "%.3000s", report);
    return outcome;
}

Outcome process_stop(Process *process, int signal_number) {
    process_signal(process, signal_number);
    return process_wait(process);
}

void process_wait_for_text(Process *process, const char *text) {
    for (;;) {
        const bool was_running = process_is_running(process);
        const char *err = read_whole_file(process->err_path, NULL);
        if (strstr(err, text) || strstr(read_whole_file(process->out_path, NULL), text)) return;
        ck_assert_msg(was_running, "it ended with status %d before \"%s\":\n%.3000s", process->status, text, err);
        sleep_ms(POLL_MS);
    }
}

Outcome run_with_input(const char *const *arguments, const char *input) {
    Process process = process_start(arguments, input);
    return process_wait(&process);
}

void sleep_ms(unsigned milliseconds) { uv_sleep(milliseconds); }

json_t *parse_json(const char *text) {
    json_error_t error;
    json_t *value = json_loads(text, JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &error);
    ck_assert_msg(value, "%s in:\n%.3000s", error.text, text);
    return value;
}
