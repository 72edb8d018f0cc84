// Commands are answered in the order of submission, so a run of them need not wait, and shares a commit.
#include "server/serve/submit.h"

#include "server/serve/server.h"

enum {
    MAX_ADMIN_COMMANDS = 4096, // under way on one connection
    // Under way for any other user. Their time is charged only once they are applied, so this bounds how far a user
    // can overdraw it, and how long one user's commands can hold up a tick.
    MAX_USER_COMMANDS = 16,
    MAX_UNCOMMITTED_BYTES = 16 << 20,
};

static void command_done(void *context, const Error *error) {
    Ticket *ticket = context;
    ticket->connection->share->commands_under_way--;
    ticket_finish(ticket, error);
}

static bool has_too_much_under_way(const Connection *connection) {
    if (connection->tickets && store_counters(connection->server->store)->queued_bytes > MAX_UNCOMMITTED_BYTES)
        return true;
    if (connection->access == ACCESS_ADMIN) return connection->tickets >= MAX_ADMIN_COMMANDS;
    return connection->share->commands_under_way >= MAX_USER_COMMANDS;
}

// What it waits for may be another connection's, of which it would hear nothing.
static Handling wait_for_commands(const Connection *connection) {
    return connection->tickets ? WAITS_FOR_TICKETS : WAITS_FOR_CLOCK;
}

Handling submit_command(Connection *connection, const Submission *submission) {
    Server *server = connection->server;
    const Sender sender = {connection->user->name, submission->key};
    const char *name = submission->command->name;
    Error refusal;
    const KeyState key =
        sender.key ? store_look_up_key(server->store, sender, name, submission->arguments, &refusal) : KEY_NEW;
    if (key != KEY_NEW) {
        if (key == KEY_PENDING || connection->tickets) return wait_for_commands(connection);
        connection_queue_outcome(connection, submission->id, key == KEY_ACCEPTED ? NULL : &refusal);
        return HANDLED;
    }
    if (has_too_much_under_way(connection)) return wait_for_commands(connection);
    const uint64_t now = uv_hrtime();
    if (!scheduler_is_within_command_rate(connection, now)) {
        guard_trip(&server->guards, GUARD_COMMAND_RATE, &connection->peer,
                   "commands are delayed: they pass --max-command-rate");
        return WAITS_FOR_CLOCK;
    }
    const uint64_t queued_before = store_counters(server->store)->queued_bytes;
    store_submit(server->store, sender, name, submission->arguments, command_done,
                 ticket_take(connection, submission->id, true));
    connection->share->commands_under_way++;
    scheduler_charge_command(connection, store_counters(server->store)->queued_bytes - queued_before, now);
    return HANDLED;
}
