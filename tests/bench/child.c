#include "tests/bench/child.h"

#include "tests/bench/bench.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <uv.h>

static struct sockaddr_in loopback(uint16_t port) {
    return (struct sockaddr_in){AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {0}};
}

static int try_to_connect(uint16_t port) {
    const struct sockaddr_in address = loopback(port);
    const int made = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    // Closing then leaves no port in TIME_WAIT for the next run to miss.
    setsockopt(made, SOL_SOCKET, SO_LINGER, &(struct linger){1, 0}, sizeof(struct linger));
    if (connect(made, (const struct sockaddr *)&address, sizeof address) == 0) return made;
    close(made);
    return -1;
}

int connect_and_send(uint16_t port, const char *bytes, size_t size) {
    const int made = try_to_connect(port);
    insist(made >= 0 && write(made, bytes, size) == (ssize_t)size, NULL, "connecting");
    return made;
}

static uint16_t free_port(void) {
    struct sockaddr_in address = loopback(0);
    const int made = socket(AF_INET, SOCK_STREAM, 0);
    insist(bind(made, (struct sockaddr *)&address, sizeof address) == 0 &&
               getsockname(made, (struct sockaddr *)&address, &(socklen_t){sizeof address}) == 0,
           NULL, "finding a port");
    close(made);
    return ntohs(address.sin_port);
}

static void await_port(const Child *child, uint16_t port, const char *command) {
    int probe;
    for (; (probe = try_to_connect(port)) < 0; uv_sleep(10)) insist(!waitpid(child->pid, NULL, WNOHANG), NULL, command);
    close(probe);
}

Child child_start(const char *command) {
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
    Child child = {.port = free_port(), .http_port = free_port(), .folder = "/tmp/atmos-bench-XXXXXX"};
    insist(mkdtemp(child.folder), NULL, "making a folder");
    char ports[2][8];
    snprintf(ports[0], sizeof ports[0], "%u", child.port);
    snprintf(ports[1], sizeof ports[1], "%u", child.http_port);
    child.pid = fork();
    if (!child.pid) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
        if (chdir(child.folder) == 0) execlp("sh", "sh", "-c", command, "sh", ports[0], ports[1], NULL);
        _exit(127);
    }
    await_port(&child, child.port, command);
    return child;
}

Child atmosd_start(int rate_hz) {
    char command[1024];
    snprintf(command, sizeof command,
             "exec '" ATMOS_BIN_DIR
             "/atmosd' serve --state . --listen 127.0.0.1:$1 --http 127.0.0.1:$2 --rate %d 2>log",
             rate_hz);
    const Child child = child_start(command);
    await_port(&child, child.http_port, command);
    return child;
}

static int remove_entry(const char *path, __attribute__((unused)) const struct stat *status,
                        __attribute__((unused)) int type, __attribute__((unused)) struct FTW *place) {
    return remove(path);
}

void remove_folder(const char *path) { nftw(path, remove_entry, 4, FTW_DEPTH | FTW_PHYS); }

void child_stop(const Child *child) {
    kill(child->pid, SIGKILL);
    waitpid(child->pid, NULL, 0);
    remove_folder(child->folder);
}

double child_cpu_seconds(const Child *child) {
    clockid_t clock;
    struct timespec spent = {0};
    insist(clock_getcpuclockid(child->pid, &clock) == 0 && clock_gettime(clock, &spent) == 0, NULL, "reading CPU time");
    return (double)spent.tv_sec + (double)spent.tv_nsec / 1e9;
}

static int open_proc_file(const Child *child, const char *name, int flags) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/%s", child->pid, name);
    return open(path, flags | O_CLOEXEC);
}

void child_reset_peak(const Child *child) {
    const int file = open_proc_file(child, "clear_refs", O_WRONLY);
    insist(write(file, "5", 1) == 1, NULL, "resetting the peak of memory");
    close(file);
}

double child_peak_bytes(const Child *child) {
    char status[4096] = "";
    const int file = open_proc_file(child, "status", O_RDONLY);
    const char *line = read(file, status, sizeof status - 1) > 0 ? strstr(status, "VmHWM:") : NULL;
    close(file);
    insist(line, NULL, "reading the peak of memory");
    return line ? 1024 * strtod(line + strlen("VmHWM:"), NULL) : 0;
}

double atmosd_metric(const Child *child, const char *name) {
    static const char request[] = "GET /metrics HTTP/1.0\r\n\r\n";
    static char page[1 << 16];
    const int asked = connect_and_send(child->http_port, request, sizeof request - 1);
    const ssize_t size = recv(asked, page, sizeof page - 1, MSG_WAITALL);
    close(asked);
    page[size > 0 ? size : 0] = '\0';
    char start[96];
    snprintf(start, sizeof start, "\n%s ", name);
    const char *line = strstr(page, start);
    insist(line, NULL, name);
    return line ? strtod(line + strlen(start), NULL) : 0;
}
