// The header as C++17, and what it promises of threads.
#include <sinew.h>

#include <array>
#include <atomic>
#include <cassert>
#include <cstring>
#include <string>
#include <thread>
#include <vector>

namespace {

constexpr int THREADS = 4;
constexpr SinewViewer VIEWER{};

template <typename Job>
void on_threads(Job job) {
    std::vector<std::thread> threads;
    for (int number = 0; number < THREADS; number++) threads.emplace_back(job, number);
    for (std::thread& thread : threads) thread.join();
}

void ok(SinewStatus status) { assert(status == SINEW_OK); }

SinewCharacter walker(SinewDefinition definition) {
    SinewSet set;
    SinewCharacter character;
    ok(sinew_set_create(&set));
    ok(sinew_set_spawn(set, definition, sinew_identity(), &character));
    ok(sinew_character_steer(character, {0, 0, 2}, nullptr));
    for (int frame = 0; frame < 30; frame++) ok(sinew_set_update(set, 1.0f / 60, VIEWER, nullptr));
    return character;
}

}  // namespace

int main() {
    SinewDefinition hero;
    ok(sinew_load_file("hero.sinew", nullptr, &hero));
    const SinewCharacter shared = walker(hero);
    SinewMatrix right;
    ok(sinew_character_get_socket(shared, "palm", &right));

    // Each has a set of its own, all read one set and one definition, and each keeps its own message.
    on_threads([&](int number) {
        const SinewCharacter own = walker(hero);
        const std::string name = "absent " + std::to_string(number);
        const SinewModel* model;
        SinewMatrix palm;
        SinewLayer layer;
        assert(sinew_character_perform(own, name.c_str()) == SINEW_ERROR_NAME);
        for (int turn = 0; turn < 2000; turn++) {
            ok(sinew_definition_model(hero, &model));
            ok(sinew_character_get_layer(shared, nullptr, &layer));
            ok(sinew_character_get_socket(turn % 2 ? own : shared, "palm", &palm));
            assert(std::memcmp(&palm, &right, sizeof palm) == 0 && std::string(layer.state) == "go");
        }
        assert(std::strstr(sinew_last_error(), name.c_str()));
        ok(sinew_set_free(own.set));
    });

    // Against the rules, all change one set. Each call happens whole, or not at all.
    std::atomic<size_t> spawned{1};
    on_threads([&](int) {
        for (int turn = 0; turn < 40; turn++) {
            SinewCharacter character;
            const std::array<SinewStatus, 2> statuses{
                sinew_set_spawn(shared.set, hero, sinew_identity(), &character),
                sinew_set_update(shared.set, 1.0f / 60, VIEWER, nullptr),
            };
            for (SinewStatus status : statuses) assert(status == SINEW_OK || status == SINEW_ERROR_BUSY);
            spawned += statuses[0] == SINEW_OK;
            std::this_thread::yield();
        }
    });
    size_t count;
    ok(sinew_set_get_characters(shared.set, nullptr, 0, &count));
    assert(count == spawned && count > 1);
    ok(sinew_set_free(shared.set));
    ok(sinew_definition_free(hero));
}
