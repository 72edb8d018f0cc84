#include "client/soak/child.h"

#include "common/cli/files.h"
#include "common/cli/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>
#include <uv.h>

enum { CANNOT_RUN = 127, LOG_BYTES_SHOWN = 16 << 10 };

static bool hold_port(HeldPort *port, Error *error) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    const int yes = 1;
    port->socket = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    // Sharing is allowed only after the port is chosen, so that the choice is one that nobody else holds.
    if (port->socket < 0 || bind(port->socket, (struct sockaddr *)&address, size) != 0 ||
        setsockopt(port->socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) != 0 ||
        getsockname(port->socket, (struct sockaddr *)&address, &size) != 0)
        return failure(error, ERROR_IO, "no free port on loopback: %s", strerror(errno));
    port->number = ntohs(address.sin_port);
    snprintf(port->address, sizeof port->address, "127.0.0.1:%u", port->number);
    return true;
}

static bool find_program(Child *child, Error *error) {
    char own[PATH_MAX];
    size_t size = sizeof own;
    if (uv_exepath(own, &size) != 0) return failure(error, ERROR_IO, "cannot tell where this program lies");
    text_printf(&child->program, "%.*s/atmosd", (int)(strrchr(own, '/') - own), own);
    return access(child->program.items, X_OK) == 0 ||
           failure(error, ERROR_IO, "cannot run %s: %s", child->program.items, strerror(errno));
}

static bool make_folder(Child *child, Error *error) {
    char parent[PATH_MAX];
    size_t size = sizeof parent;
    if (uv_os_tmpdir(parent, &size) != 0) return failure(error, ERROR_IO, "TMPDIR is too long");
    text_printf(&child->folder, "%s/atmos-soak-XXXXXX", parent);
    if (!mkdtemp(child->folder.items)) {
        error_set(error, ERROR_IO, NULL, "cannot make a folder in %s: %s", parent, strerror(errno));
        list_free(&child->folder);
        return false;
    }
    text_printf(&child->log_path, "%s/server.log", child->folder.items);
    return true;
}

bool child_prepare(Child *child, Error *error) {
    child->rpc.socket = -1;
    child->http.socket = -1;
    return find_program(child, error) && make_folder(child, error) && hold_port(&child->rpc, error) &&
           hold_port(&child->http, error);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

void child_remove(Child *child) {
    child_kill(child);
    if (child->folder.items) nftw(child->folder.items, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    close(child->rpc.socket);
    close(child->http.socket);
    list_free(&child->program);
    list_free(&child->folder);
    list_free(&child->log_path);
}

// Only what is safe between fork and exec.
static _Noreturn void become_server(const Child *child, pid_t soak, char **arguments, char **environment) {
    const int log = open(child->log_path.items, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    // In a group of its own, Ctrl-C reaches only the soak, which then stops it.
    if (log >= 0 && dup2(log, STDOUT_FILENO) >= 0 && dup2(log, STDERR_FILENO) >= 0 && setpgid(0, 0) == 0 &&
        prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == soak)
        execve(arguments[0], arguments, environment);
    _exit(CANNOT_RUN);
}

bool child_start(Child *child, Error *error) {
    char rate[32], clients[16];
    snprintf(rate, sizeof rate, "%.17g", child->rate_hz);
    snprintf(clients, sizeof clients, "%u", child->clients);
    const char *arguments[] = {child->program.items,
                               "serve",
                               "--state",
                               child->folder.items,
                               "--listen",
                               child->rpc.address,
                               "--http",
                               child->http.address,
                               "--rate",
                               rate,
                               "--max-clients",
                               clients,
                               "--",
                               child->world,
                               NULL};

    // Settings meant for the user's real server would make a soak differ from one machine to the next.
    LIST(char *) environment = {0};
    for (char **variable = environ; *variable; variable++)
        if (strncmp(*variable, "ATMOSD_", strlen("ATMOSD_")) != 0) list_push(&environment, *variable);
    list_push(&environment, NULL);

    const pid_t soak = getpid(), pid = fork();
    if (pid == 0) become_server(child, soak, (char **)arguments, environment.items);
    list_free(&environment);
    if (pid < 0) return failure(error, ERROR_IO, "cannot start the server: %s", strerror(errno));
    child->pid = pid;
    return true;
}

bool child_is_listening(const Child *child) {
    char address[ADDRESS_BYTES];
    return child->pid && state_folder_address(child->folder.items, address, NULL);
}

bool child_has_ended(Child *child) {
    if (child->pid && waitpid(child->pid, &child->wait_status, WNOHANG) == child->pid) child->pid = 0;
    return !child->pid;
}

void child_kill(Child *child) {
    if (!child->pid) return;
    kill(child->pid, SIGKILL);
    while (waitpid(child->pid, &child->wait_status, 0) < 0 && errno == EINTR) continue;
    child->pid = 0;
}

const char *child_ending(const Child *child) {
    static char text[96];
    if (WIFEXITED(child->wait_status))
        snprintf(text, sizeof text, "exited with status %d", WEXITSTATUS(child->wait_status));
    else
        snprintf(text, sizeof text, "was ended by signal %d (%s)", WTERMSIG(child->wait_status),
                 strsignal(WTERMSIG(child->wait_status)));
    return text;
}

uint64_t child_resident_bytes(const Child *child) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/statm", child->pid);
    Text pages = {0};
    if (!read_file(path, 4096, &pages, NULL) || !pages.count) return 0;
    const char *resident = strchr(pages.items, ' ');
    const uint64_t bytes = resident ? strtoul(resident, NULL, 10) * (uint64_t)getpagesize() : 0;
    list_free(&pages);
    return bytes;
}

void child_print_log(const Child *child) {
    FILE *log = child->log_path.items ? fopen(child->log_path.items, "re") : NULL;
    if (!log) return;
    char *line = NULL;
    size_t capacity = 0;
    bool is_cut = fseek(log, -LOG_BYTES_SHOWN, SEEK_END) == 0;
    for (; getline(&line, &capacity, log) > 0; is_cut = false)
        if (!is_cut) print_line(stderr, STYLE_PLAIN, "%.*s", (int)strcspn(line, "\n"), line);
    free(line);
    fclose(log);
}
