// What a game is given to upload, and how long that lasts.
#include "check.h"

static void a_model_has_what_it_was_built_with(void) {
    SinewDefinition definition = load("twist.sinew");
    const SinewModel* model = model_of(definition);
    CHECK(model == model_of(definition));
    CHECK(model->part_count == 4 && model->material_count == 1 && model->image_count == 1 && model->node_count == 11);
    CHECK(model->joint_count == 9 && model->clip_count == 0 && !model->clips && model->bounds[1].y > 1);
    CHECK(model->nodes[0].parent == -1 && model->nodes[10].parent == 3 && model->nodes[10].rest.scale.y == 2);

    const SinewPart *soft = &model->parts[1], *rigid = &model->parts[3];
    CHECK(strcmp(model->nodes[rigid->node].name, "prop") == 0 && rigid->topology == SINEW_TOPOLOGY_TRIANGLES);
    CHECK(soft->influence_set_count == 2 && soft->skinning == SINEW_SKINNING_DUAL_QUATERNION);
    CHECK(rigid->influence_set_count == 1 && rigid->influences[59].weights[0] == 1 && rigid->influences[59].joints[0] == 8);
    CHECK(soft->index_count == 60 && soft->indices[59] == 59 && !soft->uvs[0] && soft->uvs[1][59].x == 59 && !soft->colors);
    CHECK(strcmp(soft->morph_targets[0].name, "swell") == 0 && soft->morph_targets[0].deltas[29].vertex == 58);

    const SinewMaterial* material = &model->materials[0];
    const SinewTexture* texture = material->base_color_texture;
    CHECK(strcmp(material->name, "str\xEF\xBF\xBDipes") == 0 && material->roughness == 0.375f && !material->normal_texture);
    CHECK(material->alpha_mode == SINEW_ALPHA_MODE_MASK && material->alpha_cutoff == 0.25f && !material->mtoon);
    CHECK(texture->uv_set == 1 && texture->wrap[0] == SINEW_WRAP_MIRROR && texture->wrap[1] == SINEW_WRAP_CLAMP);
    CHECK(texture->mag_filter == SINEW_FILTER_NEAREST && texture->mipmap_filter == SINEW_FILTER_NONE);
    CHECK(texture->transform[3] == 3 && texture->transform[4] == 0.25f && material->emissive_texture->image == texture->image);
    CHECK(model->images[0].width == 2 && model->images[0].height == 1 && memcmp(model->images[0].rgba, "\1\2\3\4\5\6\7\10", 8) == 0);

    SinewCharacter character = lone_character(definition);
    SinewTransform mirror = sinew_identity();
    SinewPartLook looks[2];
    for (int side = 0; side < 2; side++) {
        mirror.scale.x = side ? -1 : 1;
        OK(sinew_character_teleport(character, mirror));
        OK(sinew_character_get_part_look(character, 0, &looks[0]));
        OK(sinew_character_get_part_look(character, 3, &looks[1]));
        CHECK(looks[0].is_mirrored == side && looks[1].is_mirrored == !side && looks[0].uv_transform[5] == 0.5f);
    }
    OK(sinew_set_free(character.set));
    OK(sinew_definition_free(definition));
}

static void an_avatar_has_its_toon_materials_unless_textures_are_left_out(void) {
    SinewLoadOptions options = sinew_default_load_options();
    for (int textures = 0; textures < 2; textures++) {
        SinewDefinition definition;
        options.textures = textures;
        OK(sinew_load_file("avatar.sinew", &options, &definition));
        const SinewModel* model = model_of(definition);
        CHECK((model->image_count > 0) == textures && model->materials[0].mtoon->toony > 0);
        OK(sinew_definition_free(definition));
    }
}

static void memory_and_a_graph_give_what_the_cooked_file_does(void) {
    size_t size, text_size;
    char *bytes = read_file("mannequin.glb", &size), *text = read_file("hero.graph.json", &text_size);
    SinewDefinition definitions[3] = {load("hero.sinew")};
    SinewLoadOptions by_path = sinew_default_load_options(), by_text = by_path;
    by_path.graph_path = "hero.graph.json";
    by_text.graph_text = text;
    OK(sinew_load_file("mannequin.glb", &by_path, &definitions[1]));
    OK(sinew_load_memory(bytes, size, &by_text, &definitions[2]));
    free(bytes);
    free(text);
    uint64_t hashes[3];
    for (int i = 0; i < 3; i++) {
        OK(sinew_definition_hash(definitions[i], &hashes[i]));
        CHECK(hashes[i] == hashes[0] && strcmp(model_of(definitions[i])->clips[0].name, "Idle") == 0);
        OK(sinew_definition_free(definitions[i]));
    }
}

static void a_late_peer_restores_a_set_whose_character_was_redefined(void) {
    SinewDefinition plain = load("mannequin.glb"), hero = load("hero.sinew"), found;
    SinewCharacter character = lone_character(plain), copy;
    SinewPalettes own, copied;
    SinewSet peer;
    size_t size, count;
    OK(sinew_set_palettes(character.set, plain, &own));
    OK(sinew_character_redefine(character, hero, 0.2f));
    OK(sinew_set_palettes(character.set, plain, &own));
    CHECK(own.character_count == 0 && !own.matrices && !own.characters);
    OK(sinew_character_steer(character, (SinewVec3){1, 0, 0}, NULL));
    OK(sinew_set_save(character.set, NULL, 0, &size));
    char* bytes = malloc(size);
    OK(sinew_set_save(character.set, bytes, size, &size));

    OK(sinew_set_create(&peer));
    FAILS(sinew_set_restore(peer, bytes, size), DATA, "a definition that the set does not know");
    OK(sinew_set_define(peer, plain));
    OK(sinew_set_define(peer, hero));
    OK(sinew_set_restore(peer, bytes, size));
    OK(sinew_set_get_characters(peer, &copy, 1, &count));
    OK(sinew_character_get_definition(copy, &found));
    CHECK(count == 1 && copy.id == character.id && memcmp(&found, &hero, sizeof hero) == 0);
    OK(sinew_set_update(character.set, 0.5f, ALL_ROUND, NULL));
    OK(sinew_set_update(peer, 0.5f, ALL_ROUND, NULL));
    OK(sinew_set_palettes(character.set, hero, &own));
    OK(sinew_set_palettes(peer, hero, &copied));

    // A set's lists and its characters outlast their definition's handle.
    OK(sinew_definition_free(plain));
    OK(sinew_definition_free(hero));
    CHECK(own.character_count == 1 && memcmp(own.matrices, copied.matrices, own.joint_count * sizeof(SinewMatrix)) == 0);
    OK(sinew_set_update(peer, DT, ALL_ROUND, NULL));
    free(bytes);
    OK(sinew_character_save(copy, NULL, 0, &size));
    bytes = malloc(size);
    OK(sinew_character_save(copy, bytes, size, &size));
    OK(sinew_character_restore(character, bytes, size));
    SinewMotion motions[2];
    OK(sinew_character_get_motion(character, &motions[0]));
    OK(sinew_character_get_motion(copy, &motions[1]));
    CHECK(motions[0].position.x > 0.1 && motions[0].position.x == motions[1].position.x);
    free(bytes);
    OK(sinew_set_free(peer));
    OK(sinew_set_free(character.set));
}

int main(void) {
    CHECK(strcmp(sinew_version(), SINEW_VERSION) == 0 && strcmp(PACKAGE_VERSION, SINEW_VERSION) == 0);
    a_model_has_what_it_was_built_with();
    an_avatar_has_its_toon_materials_unless_textures_are_left_out();
    memory_and_a_graph_give_what_the_cooked_file_does();
    a_late_peer_restores_a_set_whose_character_was_redefined();
    return 0;
}
