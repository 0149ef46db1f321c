// What `reference/parity.rs` does, through the C API. `parity [MODEL...]` must get the bytes that that one noted.
#include "check.h"

static const SinewVec4 TURN = {0, 0.6f, 0, 0.8f};

static char* expected;
static size_t expected_size, matched, most_rays;

static void note_bytes(const void* bytes, size_t size, int line) {
    if (size > expected_size - matched || (size > 0 && memcmp(expected + matched, bytes, size) != 0)) {
        fprintf(stderr, "%s:%d: C and Rust differ after %zu bytes\n", __FILE__, line, matched);
        exit(EXIT_FAILURE);
    }
    matched += size;
}

#define NOTE_LIST(items, count) note_bytes(items, (count) * sizeof *(items), __LINE__)
#define NOTE(item) NOTE_LIST(&(item), 1)
#define NOTE_TEXT(text) NOTE_LIST((text) ? (text) : "(null)", strlen((text) ? (text) : "(null)"))

static void cast(void* user, const SinewRay* rays, SinewHit* hits, size_t count) {
    CHECK(user == &most_rays && count > 0);
    most_rays = count > most_rays ? count : most_rays;
    for (size_t i = 0; i < count; i++) {
        SinewVec3 point = rays[i].origin;
        CHECK(rays[i].direction.y < -0.99f && rays[i].length > 0);
        point.y = 0.125f * point.z + (point.z > 1 ? 0.125f : 0);
        if (point.x < 16 || point.x > 18) {
            hits[i] = (SinewHit){.point = point, .normal = {0, 1, -0.125f}};
        }
    }
}

static void direct(const SinewCharacter* all, int frame) {
    OK(sinew_character_follow(all[1], (SinewPosition){2, 0, frame / 64.0}, (SinewVec3){0, 0, 1}, &(SinewVec3){1, 0, 0}));
    OK(sinew_character_carry(all[2], at(1.0f / 128, 0, 0)));
    if (frame == 0) {
        for (int number = 6; number < 20; number++) {
            OK(sinew_character_steer(all[number], (SinewVec3){0, 0, 0.125f * (float)number}, number % 2 ? &(SinewVec3){-1, 0, 0} : NULL));
        }
        OK(sinew_character_look_at(all[0], &(SinewVec3){2, 2, 3}));
        OK(sinew_character_set_tint(all[0], "Suit", (SinewVec3){0.5f, 1, 2}));
        OK(sinew_character_set_expression(all[20], "happy", 0.75f));
        SinewPairedAction greeting = sinew_default_paired_action();
        greeting.actions[0] = greeting.actions[1] = "greet";
        greeting.touching[0] = greeting.touching[1] = "right";
        greeting.window = "touch";
        OK(sinew_character_pair(all[4], all[5], &greeting));
    } else if (frame == 5) {
        SinewTransform mark = at(0.5f, 0, 1), ledge = at(6, 1.25f, 1.5f);
        OK(sinew_character_set_float(all[6], "effort", 0.75f));
        OK(sinew_character_set_int(all[6], "mood", 2));
        OK(sinew_character_set_bool(all[6], "alert", true));
        OK(sinew_character_set_trigger(all[7], "wave", true));
        OK(sinew_character_set_trigger(all[9], "wave", true));
        OK(sinew_character_set_trigger(all[9], "wave", false));
        OK(sinew_character_set_warp_target(all[0], "lunge", NULL, &mark));
        OK(sinew_character_set_warp_target(all[3], "lunge", "right", &ledge));
        OK(sinew_character_perform(all[0], "thrust"));
        OK(sinew_character_perform(all[3], "thrust"));
        OK(sinew_character_perform(all[8], "thrust"));
        OK(sinew_character_reach(all[2], "right", (SinewVec3){4, 1.25f, 0.375f}, &TURN, 0.5f));
    } else if (frame == 20) {
        OK(sinew_character_cancel_action(all[8], NULL, 0.125f));
        OK(sinew_character_cross_fade(all[9], NULL, "jump", 0.25f));
        OK(sinew_character_set_foot_weight(all[9], 0.25f));
        OK(sinew_character_play(all[10], "arms", "wave"));
        OK(sinew_character_seek(all[10], "arms", 0.5f));
        OK(sinew_character_set_layer_weight(all[10], "arms", 0.5f));
        OK(sinew_character_set_speed(all[11], 1.5f));
        OK(sinew_character_teleport(all[12], (SinewTransform){{3, 0, -1}, TURN, {-1, 1, 1}}));
        OK(sinew_character_set_placement(all[13], at(26, 0, 0.5f)));
        OK(sinew_character_set_position(all[14], (SinewPosition){1e6 + 0.001, 0, 0.5}));
        OK(sinew_character_set_hidden(all[0], "Accent", &(bool){true}));
        OK(sinew_character_look_at(all[0], NULL));
    }
}

static void note_events(SinewSet set) {
    const SinewEvent* events;
    size_t count;
    OK(sinew_set_events(set, &events, &count));
    for (size_t i = 0; i < count; i++) {
        uint64_t kind = events[i].kind;
        NOTE(events[i].character.id);
        NOTE(kind);
        NOTE_TEXT(events[i].name);
        NOTE_TEXT(events[i].state);
        NOTE_TEXT(events[i].layer);
        NOTE_TEXT(events[i].text);
        NOTE(events[i].number);
        NOTE(events[i].weight);
        NOTE(events[i].time);
    }
}

static void note_character(SinewCharacter character, const SinewModel* model, bool is_hero) {
    SinewMotion motion;
    SinewMatrix matrix;
    SinewLayer layer;
    SinewPartLook look;
    float numbers[64];
    bool is_open;
    OK(sinew_character_get_motion(character, &motion));
    NOTE(motion.matrix);
    NOTE(motion.position);
    NOTE(motion.velocity);
    NOTE(motion.root_translation);
    NOTE(motion.root_turn);
    OK(sinew_character_get_node(character, 5, &matrix));
    NOTE(matrix);
    OK(sinew_character_get_layer(character, NULL, &layer));
    NOTE_TEXT(layer.state);
    NOTE_TEXT(layer.action);
    NOTE(layer.time);
    NOTE(layer.duration);
    for (size_t part = 0; part < model->part_count; part++) {
        OK(sinew_character_get_morph_weights(character, part, numbers, 64));
        NOTE_LIST(numbers, model->parts[part].morph_target_count);
        OK(sinew_character_get_part_look(character, part, &look));
        NOTE(look.is_hidden);
        NOTE(look.is_mirrored);
        NOTE(look.tint);
        NOTE(look.base_color);
    }
    if (is_hero) {
        OK(sinew_character_get_socket(character, "palm", &matrix));
        NOTE(matrix);
        OK(sinew_character_get_value(character, "effort", numbers));
        NOTE(numbers[0]);
        OK(sinew_character_get_window(character, NULL, "lunge", &is_open));
        NOTE(is_open);
    }
}

static void town(void) {
    static char saved[1 << 18];
    const float sideways[16] = {[0] = 1.0f / 24, [5] = 1.0f / 24, [10] = 1.0f / 24, [15] = 1};
    SinewDefinition definitions[2] = {load("hero.sinew"), load("avatar.sinew")};
    SinewGround ground = {cast, &most_rays};
    SinewCharacter all[22];
    SinewSet set;
    size_t size = 0;
    uint64_t hash;
    OK(sinew_set_create(&set));
    for (int number = 0; number < 22; number++) {
        OK(sinew_set_spawn(set, definitions[number >= 20], at(2 * (float)number, 0, 0), &all[number]));
    }
    for (int frame = 0; frame < 90; frame++) {
        direct(all, frame);
        if (frame == 30) OK(sinew_set_save(set, saved, sizeof saved, &size));
        if (frame == 40) OK(sinew_character_remove(all[17]));
        if (frame == 50) OK(sinew_set_restore(set, saved, size));
        if (frame % 2 == 0) {
            OK(sinew_set_update(set, DT, (SinewViewer){ALL_ROUND.position, frame < 60 ? NULL : sideways}, &ground));
        } else {
            OK(sinew_set_advance(set, DT));
            OK(sinew_set_stand(set, &ground));
            OK(sinew_set_evaluate(set, ALL_ROUND, &ground));
        }
        note_events(set);
        // Both are asked for before either is read, as a renderer would.
        SinewPalettes palettes[2];
        OK(sinew_set_palettes(set, definitions[0], &palettes[0]));
        OK(sinew_set_palettes(set, definitions[1], &palettes[1]));
        for (int kind = 0; kind < 2; kind++) {
            NOTE_LIST(palettes[kind].matrices, palettes[kind].character_count * palettes[kind].joint_count);
            for (size_t i = 0; i < palettes[kind].character_count; i++) {
                note_character(palettes[kind].characters[i], model_of(definitions[kind]), kind == 0);
            }
        }
    }
    OK(sinew_set_save(set, saved, sizeof saved, &size));
    NOTE_LIST(saved, size);
    OK(sinew_character_save(all[3], saved, sizeof saved, &size));
    NOTE_LIST(saved, size);
    OK(sinew_definition_hash(definitions[0], &hash));
    NOTE(hash);
    CHECK(most_rays >= 6);
    OK(sinew_set_free(set));
    OK(sinew_definition_free(definitions[0]));
    OK(sinew_definition_free(definitions[1]));
}

static void vertices(const char* path) {
    SinewDefinition definition = load(path);
    SinewCharacter character = lone_character(definition);
    const SinewModel* model = model_of(definition);
    SinewPalettes palettes;
    OK(sinew_set_palettes(character.set, definition, &palettes));
    NOTE_LIST(palettes.matrices, palettes.joint_count);
    for (size_t index = 0; index < model->part_count; index++) {
        const SinewPart* part = &model->parts[index];
        Skinned skinned = skin(definition, character, index);
        NOTE_LIST(skinned.vertices.positions, part->vertex_count);
        NOTE_LIST(skinned.vertices.normals, part->normals ? part->vertex_count : 0);
        NOTE_LIST(skinned.vertices.tangents, part->tangents ? part->vertex_count : 0);
        free_skinned(skinned);
    }
    OK(sinew_definition_free(definition));
    OK(sinew_set_free(character.set));
}

int main(int count, char** paths) {
    expected = read_file("rust.trace", &expected_size);
    town();
    for (int i = 1; i < count; i++) {
        vertices(paths[i]);
    }
    CHECK(matched == expected_size);
    printf("C and Rust gave the same %zu bytes\n", matched);
    free(expected);
    return 0;
}
