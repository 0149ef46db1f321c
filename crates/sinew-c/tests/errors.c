// Each misuse is an error that names its cause, and changes nothing.
#include <math.h>

#include "check.h"

static const SinewVec3 ZERO = {0, 0, 0}, NOT_FINITE = {0, NAN, 0};
static SinewDefinition hero;
static char bytes[1 << 16];
static size_t size;

// Makes every call that takes a character, with arguments that are otherwise right.
static void each_character_call_gives(SinewStatus status, SinewCharacter c) {
    SinewTransform place = sinew_identity();
    SinewPairedAction paired = {{"greet", "greet"}, "touch", {"right", "right"}, 3, 0.5f};
    SinewDefinition definition = hero;
    SinewMatrix matrices[64];
    SinewMotion motion;
    SinewLayer layer;
    SinewPartLook look;
    float number;
    bool flag;
    SinewStatus all[] = {
        sinew_character_redefine(c, hero, 0), sinew_character_get_definition(c, &definition),
        sinew_character_set_float(c, "effort", 1), sinew_character_set_int(c, "mood", 1),
        sinew_character_set_bool(c, "alert", true), sinew_character_set_trigger(c, "wave", true),
        sinew_character_get_value(c, "effort", &number), sinew_character_play(c, NULL, "jump"),
        sinew_character_cross_fade(c, NULL, "jump", 1), sinew_character_seek(c, NULL, 1),
        sinew_character_set_layer_weight(c, "arms", 1), sinew_character_set_speed(c, 1),
        sinew_character_perform(c, "thrust"), sinew_character_cancel_action(c, NULL, 1),
        sinew_character_get_layer(c, NULL, &layer), sinew_character_get_window(c, NULL, "lunge", &flag),
        sinew_character_get_motion(c, &motion), sinew_character_set_placement(c, place),
        sinew_character_set_position(c, (SinewPosition){0, 0, 0}), sinew_character_teleport(c, place),
        sinew_character_steer(c, ZERO, NULL), sinew_character_follow(c, (SinewPosition){0, 0, 0}, ZERO, NULL),
        sinew_character_carry(c, place), sinew_character_set_foot_weight(c, 1),
        sinew_character_look_at(c, NULL), sinew_character_reach(c, "right", ZERO, NULL, 1),
        sinew_character_set_warp_target(c, "lunge", NULL, NULL), sinew_character_pair(c, c, &paired),
        sinew_character_set_expression(c, "happy", 1), sinew_character_get_palette(c, matrices, 64),
        sinew_character_get_socket(c, "palm", matrices), sinew_character_get_node(c, 0, matrices),
        sinew_character_get_morph_weights(c, 0, &number, 1), sinew_character_get_part_look(c, 0, &look),
        sinew_character_set_hidden(c, "Suit", NULL), sinew_character_set_tint(c, "Suit", ZERO),
        sinew_character_save(c, NULL, 0, &size), sinew_character_restore(c, bytes, 1), sinew_character_remove(c),
    };
    for (size_t i = 0; i < sizeof all / sizeof *all; i++) {
        CHECK(all[i] == status);
    }
    CHECK(definition.generation == 0);
}

static void each_set_call_gives(SinewStatus status, SinewSet set) {
    SinewCharacter character;
    SinewPalettes palettes;
    const SinewEvent* events;
    size_t count = 9;
    SinewStatus all[] = {
        sinew_set_spawn(set, hero, sinew_identity(), &character), sinew_set_get_characters(set, NULL, 0, &count),
        sinew_set_update(set, DT, ALL_ROUND, NULL), sinew_set_advance(set, DT), sinew_set_stand(set, NULL),
        sinew_set_evaluate(set, ALL_ROUND, NULL), sinew_set_events(set, &events, &size),
        sinew_set_palettes(set, hero, &palettes), sinew_set_save(set, NULL, 0, &size), sinew_set_restore(set, bytes, 1),
        sinew_set_define(set, hero), sinew_set_free(set),
    };
    for (size_t i = 0; i < sizeof all / sizeof *all; i++) {
        CHECK(all[i] == status);
    }
    CHECK(!events && count == 0 && size == 0 && !palettes.matrices && character.set.generation == 0);
}

static void stale_handles_name_nothing(void) {
    SinewCharacter removed = lone_character(hero), next, none = {{0, 0}, 0};
    OK(sinew_character_remove(removed));
    OK(sinew_set_spawn(removed.set, hero, sinew_identity(), &next));
    CHECK((uint32_t)next.id == (uint32_t)removed.id);
    each_character_call_gives(SINEW_ERROR_HANDLE, removed);
    each_character_call_gives(SINEW_ERROR_HANDLE, none);
    each_character_call_gives(SINEW_ERROR_HANDLE, (SinewCharacter){next.set, UINT64_MAX});

    OK(sinew_set_free(next.set));
    SinewCharacter successor = lone_character(hero);
    CHECK(successor.set.index == removed.set.index && successor.id == removed.id);
    each_character_call_gives(SINEW_ERROR_HANDLE, removed);
    each_set_call_gives(SINEW_ERROR_HANDLE, removed.set);
    each_set_call_gives(SINEW_ERROR_HANDLE, (SinewSet){UINT32_MAX, 1});

    SinewDefinition freed = load("twist.sinew");
    OK(sinew_definition_free(freed));
    SinewDefinition other = load("twist.sinew");
    const SinewModel* model;
    FAILS(sinew_definition_model(freed, &model), HANDLE, "the definition has been freed");
    FAILS(sinew_set_spawn(successor.set, freed, sinew_identity(), &next), HANDLE, "definition");
    FAILS(sinew_definition_free(freed), HANDLE, "definition");
    CHECK(!model);
    OK(sinew_definition_free(other));
    OK(sinew_definition_free((SinewDefinition){0, 0}));
    OK(sinew_set_free(none.set));
    OK(sinew_set_free(successor.set));
}

static void reenter(void* user, const SinewRay* rays, SinewHit* hits, size_t count) {
    SinewCharacter* character = user;
    each_character_call_gives(SINEW_ERROR_BUSY, *character);
    each_set_call_gives(SINEW_ERROR_BUSY, character->set);
    hits[count - 1] = (SinewHit){.point = rays[0].origin, .normal = NOT_FINITE};
    bytes[0] = 1;
}

static void the_ground_cannot_use_or_free_its_set(void) {
    SinewCharacter character = lone_character(hero);
    SinewMatrix palm;
    bytes[0] = 0;
    OK(sinew_set_update(character.set, DT, ALL_ROUND, &(SinewGround){reenter, &character}));
    OK(sinew_character_get_socket(character, "palm", &palm));
    CHECK(bytes[0] == 1 && isfinite(palm.rows[1][3]));
    OK(sinew_set_free(character.set));
}

static void wrong_arguments_change_nothing(void) {
    static char before[sizeof bytes];
    SinewCharacter c = lone_character(hero), stranger = lone_character(hero), spawned;
    SinewPairedAction paired = sinew_default_paired_action();
    SinewTransform zeros = {{0, 0, 0}, {0, 0, 0, 0}, {0, 0, 0}};
    SinewMatrix palette[64];
    size_t joints = model_of(hero)->joint_count, saved, needed;
    OK(sinew_set_save(c.set, before, sizeof before, &saved));

    FAILS(sinew_set_create(NULL), ARGUMENT, "`set` is null");
    FAILS(sinew_set_spawn(c.set, hero, sinew_identity(), NULL), ARGUMENT, "`character` is null");
    FAILS(sinew_set_events(c.set, NULL, &size), ARGUMENT, "`events` is null");
    FAILS(sinew_set_palettes(c.set, hero, NULL), ARGUMENT, "`palettes` is null");
    FAILS(sinew_set_update(c.set, DT, ALL_ROUND, &(SinewGround){NULL, NULL}), ARGUMENT, "`ground.cast` is null");
    FAILS(sinew_set_save(c.set, NULL, sizeof bytes, &size), ARGUMENT, "`bytes` is null");
    FAILS(sinew_set_restore(c.set, NULL, 9), ARGUMENT, "`bytes` is null");
    FAILS(sinew_definition_model(hero, NULL), ARGUMENT, "`model` is null");
    FAILS(sinew_character_set_float(c, NULL, 1), ARGUMENT, "`parameter` is null");
    FAILS(sinew_character_get_motion(c, NULL), ARGUMENT, "`motion` is null");
    FAILS(sinew_character_get_palette(c, NULL, 64), ARGUMENT, "`palette` is null");
    FAILS(sinew_character_pair(c, stranger, &paired), ARGUMENT, "`action.actions` is null");
    paired = (SinewPairedAction){{"greet", "greet"}, "touch", {"right", "right"}, 3, 0.5f};
    FAILS(sinew_character_pair(c, stranger, &paired), ARGUMENT, "two characters of one set");

    FAILS(sinew_character_perform(c, "caf\xE9"), ARGUMENT, "`action` is not UTF-8");
    FAILS(sinew_set_advance(c.set, -1), ARGUMENT, "`dt` is negative");
    FAILS(sinew_set_update(c.set, INFINITY, ALL_ROUND, NULL), ARGUMENT, "`dt` is not finite");
    FAILS(sinew_set_evaluate(c.set, (SinewViewer){NOT_FINITE, NULL}, NULL), ARGUMENT, "`viewer.position` is not finite");
    FAILS(sinew_character_steer(c, ZERO, &NOT_FINITE), ARGUMENT, "`facing` is not finite");
    FAILS(sinew_character_set_position(c, (SinewPosition){1e300, 0, 0}), ARGUMENT, "`position` is not finite");
    FAILS(sinew_set_spawn(c.set, hero, zeros, &spawned), ARGUMENT, "a quaternion of zeros");
    zeros.rotation.w = 1;
    FAILS(sinew_character_teleport(c, zeros), ARGUMENT, "a scale of zeros");
    FAILS(sinew_character_get_node(c, (size_t)-1, palette), ARGUMENT, "there are only");
    FAILS(sinew_character_get_morph_weights(c, 3, NULL, 0), ARGUMENT, "`part` is 3, and there are only 3");

    FAILS(sinew_character_set_float(c, "efort", 1), NAME, "the nearest is \"effort\"");
    FAILS(sinew_character_play(c, "arm", "wave"), NAME, "the nearest is \"arms\"");
    FAILS(sinew_character_get_socket(c, "\x1b[2J\n", palette), NAME, "\"\\u{1b}[2J\\n\"");
    FAILS(sinew_character_set_int(c, "effort", 1), DATA, "float");

    FAILS(sinew_character_get_palette(c, palette, joints - 1), SIZE, "needs it for");
    FAILS(sinew_character_get_palette(c, palette, (size_t)-1), SIZE, "cannot have a size");
    FAILS(sinew_set_save(c.set, bytes, saved - 1, &needed), SIZE, "`bytes` has room for");
    FAILS(sinew_set_restore(c.set, before, (size_t)-1), SIZE, "cannot have a size");
    CHECK(needed == saved);
    SinewVec3 one;
    SinewVertices vertices = {&one, NULL, NULL, 1};
    OK(sinew_character_get_palette(c, palette, 64));
    FAILS(sinew_definition_skin(hero, 0, palette, joints, NULL, 0, &vertices), SIZE, "`vertices.positions` has room for 1");
    FAILS(sinew_definition_skin(hero, 0, palette, joints - 1, NULL, 0, &vertices), SIZE, "`joint_count`");
    FAILS(sinew_definition_skin(hero, 0, palette, joints, &one.x, 2, &vertices), SIZE, "`morph_weight_count` is 2");
    FAILS(sinew_definition_skin(hero, 0, palette, joints, NULL, 0, NULL), ARGUMENT, "`vertices` is null");

    FAILS(sinew_set_restore(c.set, before, saved - 1), DATA, "the saved characters");
    FAILS(sinew_character_restore(c, before, saved), DATA, "the saved character");
    SinewDefinition twist = load("twist.sinew");
    FAILS(sinew_character_redefine(c, twist, 0), DATA, "");
    OK(sinew_set_save(c.set, bytes, sizeof bytes, &size));
    CHECK(size == saved && memcmp(before, bytes, size) == 0);

    OK(sinew_set_spawn(c.set, twist, sinew_identity(), &spawned));
    FAILS(sinew_character_steer(spawned, ZERO, NULL), DATA, "no `gaits`");
    OK(sinew_definition_free(twist));
    OK(sinew_set_free(c.set));
    OK(sinew_set_free(stranger.set));
}

static void bad_files_are_refused(void) {
    SinewLoadOptions options = {0, NULL, NULL, false};
    SinewDefinition definition = hero;
    FAILS(sinew_load_file("absent.glb", NULL, &definition), DATA, "absent.glb");
    CHECK(definition.generation == 0);
    FAILS(sinew_load_file(".", NULL, &definition), DATA, "");
    FAILS(sinew_load_file("rust.trace", NULL, &definition), DATA, "rust.trace");
    FAILS(sinew_load_file(NULL, NULL, &definition), ARGUMENT, "`path` is null");
    FAILS(sinew_load_file("hero.sinew", NULL, NULL), ARGUMENT, "`definition` is null");
    FAILS(sinew_load_file("hero.sinew", &options, &definition), SIZE, "sinew_default_load_options()");
    FAILS(sinew_load_memory(NULL, 0, NULL, &definition), DATA, "empty");
    FAILS(sinew_load_memory("Kaydara FBX Binary  \0\x1a\0\xe8\x1c\0\0", 27, NULL, &definition), DATA, "SINEW_FEATURES");

    options = sinew_default_load_options();
    options.graph_text = "{\"sinew_graph\": 2, \"layers\": [{\"name\": \"body\", \"motion\": \"Wlak\"}]}";
    FAILS(sinew_load_file("hero.sinew", &options, &definition), NAME, "layers[0].motion: no clip is named \"Wlak\"");
    options.graph_path = "absent.json";
    FAILS(sinew_load_file("hero.sinew", &options, &definition), ARGUMENT, "both");
    options.graph_text = NULL;
    FAILS(sinew_load_file("hero.sinew", &options, &definition), DATA, "absent.json");

    char* file = read_file("twist.sinew", &size);
    for (size_t length = 1; length < size; length += 97) {
        char* cut = memcpy(malloc(length), file, length);
        FAILS(sinew_load_memory(cut, length, NULL, &definition), DATA, "");
        free(cut);
    }
    file[size / 2] ^= 1;
    FAILS(sinew_load_memory(file, size, NULL, &definition), DATA, "damaged");
    free(file);
}

int main(void) {
    CHECK(*sinew_last_error() == 0);
    hero = load("hero.sinew");
    stale_handles_name_nothing();
    the_ground_cannot_use_or_free_its_set();
    wrong_arguments_change_nothing();
    bad_files_are_refused();
    OK(sinew_definition_free(hero));
    return 0;
}
