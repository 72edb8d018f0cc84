// Users, and what each role may do.
#include "proto/rpc_methods.h"
#include "server/serve/peer.h"
#include "tests/serve/people.h"
#include "tests/serve/worlds.h"
#include "tests/support/suite.h"

#include <ifaddrs.h>
#include <net/if.h>
#include <sys/stat.h>

static bool is_forbidden(Wire *wire, const char *method, const char *params) {
    wire_send(wire, method, params);
    Error error;
    return !rpc_reply_succeeded(wire_reply(wire), &error) && error.code == ERROR_FORBIDDEN;
}

// Written apart from the tables, so that a role which is lowered by mistake shows.
static Access least_sensible_role(const char *name, bool is_command) {
    const char *word = formatted(" %s ", name);
    if (strstr(" hello auth ", word)) return ACCESS_ANYONE;
    if (strstr(" set press program once ", word)) return ACCESS_PLAYER;
    if (strstr(" pause resume rate step save rewind rule add_user remove_user kick users clients announce ", word))
        return ACCESS_ADMIN;
    return is_command ? ACCESS_BUILDER : ACCESS_OBSERVER;
}

START_TEST(each_role_may_call_exactly_what_the_tables_say) {
    Served served =
        serve_world(shared_world(), "--paused", "--observer-token-file", write_temp_file("token", "secret"));
    for (Access role = ACCESS_ANYONE; role <= ACCESS_ADMIN; role++) {
        const char *token = role == ACCESS_ANYONE ? NULL : add_user(&served, formatted("u%d", role), access_word(role));
        EACH_TRANSPORT (over) {
            Wire wire = token ? sign_in(&served, over, token) : wire_open(&served, over);
            // Too many parameters, so that nothing runs: the role is checked first.
            const char *params = "[0, 0, 0, 0]";
            for (const MethodInfo *row = method_table; row < method_table + METHOD_COUNT; row++) {
                ck_assert_msg(row->access >= least_sensible_role(row->name, false), "%s is too open", row->name);
                ck_assert_msg(is_forbidden(&wire, row->name, params) == (role < row->access), "%s as %s", row->name,
                              access_word(role));
                assert_contains(wire_refusal(&wire, "once", formatted("[\"k\", \"%s\", []]", row->name)),
                                role < ACCESS_PLAYER ? "forbidden: " : "once takes a command");
            }
            for (const Command *row = command_table; row < command_table + COMMAND_COUNT; row++) {
                ck_assert_msg(row->access >= least_sensible_role(row->name, true), "%s is too open", row->name);
                const char *wrapped = formatted("[\"k\", \"%s\", %s]", row->name, params);
                ck_assert_msg(is_forbidden(&wire, row->name, params) == (role < row->access), "%s as %s", row->name,
                              access_word(role));
                ck_assert_msg(is_forbidden(&wire, "once", wrapped) == (role < row->access), "once %s as %s", row->name,
                              access_word(role));
            }
            wire_close(&wire);
        }
    }
    served_stop(&served);
}
END_TEST

START_TEST(a_player_sets_only_the_fields_of_devices) {
    Served served = serve_world(shared_world(), "--paused");
    Wire player = sign_in(&served, OVER_TCP, add_user(&served, "ada", "player"));
    Wire builder = sign_in(&served, OVER_TCP, add_user(&served, "bo", "builder"));
    static const char *const own[] = {"hatch.Open", "chip.setting", "face/0/0/1/-x.Lock"};
    for (size_t i = 0; i < COUNT_OF(own); i++) wire_call(&player, "set", formatted("[\"%s\", 1]", own[i]));
    wire_call(&player, "program", "[\"chip\", \"sleep 1\"]");
    static const char *const others[] = {"mains.Supply",
                                         "mains.supply",
                                         "hatch.BuildState",
                                         "hatch.Health",
                                         "chip/slot/0.Quantity",
                                         "thing/1/SLOT/0.Quantity",
                                         "chip/reagent/Iron.Quantity",
                                         "World.Time",
                                         "cell/0/0/0.Pressure"};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        const char *params = formatted("[\"%s\", 1]", others[i]);
        ck_assert_msg(is_forbidden(&player, "set", params), "%s", others[i]);
        ck_assert(is_forbidden(&player, "once", formatted("[\"k\", \"set\", %s]", params)));
        ck_assert(!is_forbidden(&builder, "set", params));
    }
    ck_assert_double_eq(number_of(wire_call(&player, "get", "[\"mains.Supply\"]")), 1);
    assert_contains(wire_refusal(&player, "inject", ONE_MOLE),
                    "inject needs the role builder, and ada has the role player");
    wire_close(&player);
    wire_close(&builder);
    served_stop(&served);
}
END_TEST

START_TEST(users_outlive_the_world_and_only_hashes_are_kept) {
    Served served = serve_world(shared_world());
    const char *token = add_user(&served, "ada", "builder"), *gone = add_user(&served, "bo", "player");
    assert_status(served_ctl(&served, "remove_user", "bo"), 0);
    static const char *const refused[][3] = {{"ADA", "player", "already"},
                                             {"admin", "player", "already"},
                                             {"<b>", "player", "name"},
                                             {"cy", "anyone", "role"}};
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_contains(served_ctl(&served, "add_user", refused[i][0], refused[i][1]).err, refused[i][2]);
    assert_status(run_program("grep", "-r", token, served.state_folder, served.process.err_path), 1);
    const char *path = formatted("%s/users.json", served.state_folder);
    struct stat file;
    ck_assert(stat(path, &file) == 0 && (file.st_mode & 0777) == 0600);

    kill_and_restart(&served, ARGUMENTS(shared_world(), "--fresh"));
    Wire wire = wire_open(&served, OVER_TCP);
    ck_assert_str_eq(text_of(wire_call(&wire, "auth", formatted("[\"%s\"]", token))), "builder");
    ck_assert_str_eq(text_at(wire_call(&wire, "status", "[]"), "user"), "ada");
    assert_contains(wire_refusal(&wire, "auth", formatted("[\"%s\"]", gone)), "forbidden");
    ck_assert_str_eq(served_ctl(&served, "users").out, "name: ada, role: builder, connections: 1\n");

    remove_tree(served.state_folder);
    wire_call(&wire, "inject", ONE_MOLE);
    assert_contains(read_whole_file(path, NULL), "\"ada\"");
    wire_close(&wire);
    served_stop(&served);

    ck_assert_int_eq(rename(write_temp_file("broken", "[{\"name\": \"ada\", \"role\": \"admin\"}]"), path), 0);
    Process broken = serve_start(served.state_folder, ARGUMENTS(shared_world()));
    assert_contains(process_wait(&broken).err, "users.json: a user needs \"sha256\"");
}
END_TEST

START_TEST(kicking_and_removing_close_only_that_users_connections) {
    Served served = serve_world(shared_world());
    const char *token = add_user(&served, "ada", "admin");
    Wire other = sign_in(&served, OVER_TCP, add_user(&served, "bo", "player"));
    Wire first = sign_in(&served, OVER_TCP, token), second = sign_in(&served, OVER_WEBSOCKET, token);
    assert_contains(served_ctl(&served, "who").out, "name: ada, role: admin, connections: 2");
    assert_contains(served_ctl(&served, "clients").out, "user: bo, role: player, address: 127.0.0.1:");
    assert_status(served_ctl(&served, "kick", "ada"), 0);
    ck_assert_str_eq(wire_closing(&first), "forbidden: admin kicked ada");
    ck_assert_str_eq(wire_closing(&second), "forbidden: admin kicked ada");
    wire_close(&first);
    wire_close(&second);

    Wire again = sign_in(&served, OVER_TCP, token);
    Text batch = {0};
    wire_pack(&again, &batch, "remove_user", "[\"ada\"]");
    wire_pack(&again, &batch, "inject", ONE_MOLE);
    wire_send_bytes(&again, batch.items, batch.count);
    list_free(&batch);
    ck_assert(rpc_reply_succeeded(wire_reply(&again), NULL));
    ck_assert_str_eq(wire_closing(&again), "forbidden: ada removed ada");
    ck_assert_double_eq(moles_injected(&other), 0);
    assert_contains(served_ctl(&served, "remove_user", "admin").err, "built in");
    assert_contains(served_ctl(&served, "kick", "ada").err, "not_found");
    wire_close(&again);
    wire_close(&other);
    served_stop(&served);
}
END_TEST

// At one command a second the burst is ten, and each KiB counts as one more, so the script uses up a minute's worth.
START_TEST(a_user_has_one_share_of_commands_on_all_connections) {
    Served served = serve_world(shared_world(), "--paused", "--max-command-rate", "1");
    const char *token = add_user(&served, "ada", "builder");
    Wire first = sign_in(&served, OVER_TCP, token), second = sign_in(&served, OVER_TCP, token);
    Wire other = sign_in(&served, OVER_TCP, add_user(&served, "bo", "builder"));
    wire_send(&first, "program", formatted("[\"chip\", \"#%60000s\"]", ""));
    wire_reply(&first);
    wire_send(&second, "inject", ONE_MOLE);
    wait_for_guard(&served, "command_rate");
    for (int i = 0; i < 5; i++) wire_call(&other, "inject", ONE_MOLE);
    Wire admin = wire_open_as_admin(&served, OVER_TCP);
    for (int i = 0; i < 30; i++) wire_call(&admin, "inject", ONE_MOLE);
    assert_near(moles_injected(&first), 35, 1e-9);
    wire_close(&first);
    wire_close(&second);
    wire_close(&other);
    wire_close(&admin);
    served_stop(&served);
}
END_TEST

START_TEST(an_invitation_is_a_link_that_signs_in) {
    Served served = serve_world(shared_world());
    const Outcome local = served_ctl(&served, "invite", "ada", "player");
    assert_contains(local.err, "only this machine");
    assert_contains(local.out, formatted("http://127.0.0.1:%u/#token=", served_http_port(&served)));
    Wire wire = sign_in(&served, OVER_WEBSOCKET, formatted("%.64s", strchr(local.out, '=') + 1));
    ck_assert_str_eq(text_at(wire_call(&wire, "status", "[]"), "role"), "player");
    wire_close(&wire);
    kill_and_restart(&served, ARGUMENTS("--public", "--public-url", "https://base.example/x"));
    const Outcome far = served_ctl(&served, "invite", "bo", "observer");
    assert_contains(far.out, "https://base.example/x/#token=");
    ck_assert_str_eq(far.err, "");
    served_stop(&served);
}
END_TEST

// It opens no socket, so the test exposes nothing.
START_TEST(a_wildcard_address_is_shown_as_one_that_others_can_reach) {
    struct ifaddrs *interfaces = NULL;
    ck_assert_int_eq(getifaddrs(&interfaces), 0);
    const Peer bound = {.v4 = {.sin_family = AF_INET, .sin_port = htons(7451)}};
    const Peer shown = peer_reachable_by_others(&bound);
    bool has_network = false, is_ours = false;
    for (const struct ifaddrs *it = interfaces; it; it = it->ifa_next) {
        if (!it->ifa_addr || it->ifa_addr->sa_family != AF_INET || !(it->ifa_flags & IFF_RUNNING)) continue;
        has_network |= !(it->ifa_flags & IFF_LOOPBACK);
        is_ours |= ((const struct sockaddr_in *)it->ifa_addr)->sin_addr.s_addr == shown.v4.sin_addr.s_addr;
    }
    freeifaddrs(interfaces);
    ck_assert(is_ours && peer_is_loopback(&shown) == !has_network);
    assert_contains(peer_name(&shown).text, ":7451");
}
END_TEST

TEST_SUITE("roles", a_wildcard_address_is_shown_as_one_that_others_can_reach,
           each_role_may_call_exactly_what_the_tables_say, a_player_sets_only_the_fields_of_devices,
           users_outlive_the_world_and_only_hashes_are_kept, kicking_and_removing_close_only_that_users_connections,
           a_user_has_one_share_of_commands_on_all_connections, an_invitation_is_a_link_that_signs_in)
