#include "engine/scene/muscle_json.hpp"

#include "engine/scene/json_numbers.hpp"

namespace sinew {
namespace {

std::string readMuscleName(const JsonValue& json) {
    std::string name = json.text();
    if (name.empty() || name.find('*') != std::string::npos) json.fail("give a name, without *.");
    return name;
}

Attachment readAttachment(const JsonValue& json) {
    json.allowOnly({"joint", "position"});
    return {json.at("joint").text(), readPosition(json.at("position"))};
}

DeclaredMuscle readMuscle(const JsonValue& json) {
    json.allowOnly({"name", "origin", "insertion", "via", "radius", "flatness", "belly", "mirror"});
    DeclaredMuscle muscle;
    muscle.place = {json.place()};
    muscle.name = readMuscleName(json.at("name"));
    muscle.origin = readAttachment(json.at("origin"));
    muscle.insertion = readAttachment(json.at("insertion"));
    muscle.radius = readRadius(json.at("radius"));
    if (const auto via = json.find("via"))
        for (const JsonValue& point : via->elements()) muscle.via.push_back(readAttachment(point));
    if (const auto flatness = json.find("flatness")) muscle.flatness = flatness->number(1, 10);
    if (const auto mirror = json.find("mirror")) muscle.mirror = mirror->flag();
    if (const auto belly = json.find("belly")) {
        muscle.belly = readNumbers<2>(*belly, 0, 1);
        if (muscle.belly[1] - muscle.belly[0] < 0.1)
            belly->fail("give its start and then its end, at least 0.1 apart.");
    }
    return muscle;
}

Json attachmentJson(const Attachment& attachment) {
    return {{"joint", attachment.joint}, {"position", attachment.position}};
}

Json muscleJson(const DeclaredMuscle& muscle) {
    Json via = Json::array();
    for (const Attachment& point : muscle.via) via.push_back(attachmentJson(point));
    return {{"name", muscle.name},
            {"origin", attachmentJson(muscle.origin)},
            {"insertion", attachmentJson(muscle.insertion)},
            {"via", via},
            {"radius", muscle.radius},
            {"flatness", muscle.flatness},
            {"belly", muscle.belly},
            {"mirror", muscle.mirror}};
}

}  // namespace

std::vector<DeclaredMuscle> readDeclaredMuscles(const JsonValue& list) {
    std::vector<DeclaredMuscle> muscles;
    for (const JsonValue& json : list.elements()) muscles.push_back(readMuscle(json));
    return muscles;
}

Json declaredMusclesJson(const std::vector<DeclaredMuscle>& muscles) {
    Json list = Json::array();
    for (const DeclaredMuscle& muscle : muscles) list.push_back(muscleJson(muscle));
    return list;
}

std::vector<MuscleEdit> readMuscleEdits(const JsonValue& list) {
    std::vector<MuscleEdit> edits;
    for (const JsonValue& json : list.elements()) {
        json.allowOnly({"name", "copy_of", "removed", "moves"});
        MuscleEdit edit{.name = readMuscleName(json.at("name")), .place = {json.place()}};
        if (std::ranges::count(edits, edit.name, &MuscleEdit::name) > 0)
            json.at("name").fail("is edited twice. Keep one of the two.");
        if (const auto source = json.find("copy_of")) edit.copyOf = source->text();
        if (const auto removed = json.find("removed")) edit.removed = removed->flag();
        if (const auto moves = json.find("moves")) {
            const std::vector<JsonValue> handles = moves->elements();
            if (handles.size() != edit.moves.size())
                moves->fail(fmt::format("give {} moves, from origin to insertion.", kMuscleHandles));
            for (std::size_t h = 0; h < handles.size(); ++h) edit.moves[h] = readPosition(handles[h]);
        }
        edits.push_back(edit);
    }
    return edits;
}

Json muscleEditsJson(const std::vector<MuscleEdit>& edits) {
    Json list = Json::array();
    for (const MuscleEdit& edit : edits) {
        Json json{{"name", edit.name}};
        if (!edit.copyOf.empty()) json["copy_of"] = edit.copyOf;
        if (edit.removed) json["removed"] = true;
        if (edit.moves != MuscleEdit().moves) json["moves"] = edit.moves;
        list.push_back(json);
    }
    return list;
}

}  // namespace sinew
