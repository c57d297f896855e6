#include "engine/runtime/model.hpp"

#include "engine/animation/collider_motion.hpp"
#include "engine/animation/face/face.hpp"
#include "engine/animation/motion_reader.hpp"
#include "engine/rigging/build_body.hpp"
#include "engine/rigging/map_places.hpp"
#include "engine/rigging/tissue.hpp"
#include "engine/rigging/wrinkles/wrinkle_rig.hpp"
#include "engine/runtime/wrinkles.hpp"

namespace sinew {
namespace {

bool changesStage(const SceneSettings& a, const SceneSettings& b, Stage stage) {
    return std::ranges::any_of(sceneParams(), [&](const auto& param) {
        return param.spec.invalidates <= stage && param.get(a) != param.get(b);
    });
}

bool simulateAlike(const SkinMaps& a, const SkinMaps& b) {
    return std::equal(a.begin(), a.begin() + kWrinkleMap, b.begin());
}

bool carrySameWrinkles(const Model& a, const Model& b) {
    if (!carriesWrinkles(a) || !carriesWrinkles(b)) return carriesWrinkles(a) == carriesWrinkles(b);
    return a.settings.wrinkleStrength == b.settings.wrinkleStrength && a.settings.wrinkleAge == b.settings.wrinkleAge &&
           a.maps[kWrinkleMap] == b.maps[kWrinkleMap];
}

std::vector<Vec3f> shapeDeltasOf(const Scene& scene, const Character& character) {
    std::vector<Vec3f> moves(character.surface.points.size(), Vec3f::Zero());
    for (const auto& [name, weight] : scene.actor().shapes)
        character.shapes[shapeNamed(character, name)].set(static_cast<float>(weight), moves);
    return moves;
}

/// Whether the layer has a sample on every point, as the brush gives it, and so hides the layers before it.
bool coversSkin(const Body& body, const MapLayer& layer) {
    if (layer.samples.size() != body.character().surface.points.size()) return false;
    std::vector<float> values;
    values.reserve(layer.samples.size());
    for (const std::array<float, 4>& sample : layer.samples) values.push_back(sample[3]);
    return layer == sampledLayer(body, values);
}

/// Evaluates only the layers that an edit can show in, so that a dab of the brush reads no file again.
SkinMaps editedMaps(const Model& previous, const MapLayers& layers) {
    const MapLayers& before = previous.scene.actor().maps;
    if (layers == before) return previous.maps;
    MapLayers needed;
    for (std::size_t m = 0; m < layers.size(); ++m) {
        if (layers[m] == before[m] || layers[m].empty()) continue;
        const auto last = layers[m].end() - 1;
        const bool paintsOver =
            std::ranges::mismatch(layers[m], before[m]).in1 >= last && coversSkin(*previous.body, *last);
        needed[m].assign(paintsOver ? last : layers[m].begin(), layers[m].end());
    }
    SkinMaps maps = evaluateMaps(*previous.body, needed);
    for (std::size_t m = 0; m < layers.size(); ++m)
        if (layers[m] == before[m]) maps[m] = previous.maps[m];
    return maps;
}

void placeObstacles(Model& model, const Warn& warn, const Model* previous) {
    const bool isSameShot = previous != nullptr && previous->body == model.body && previous->motion == model.motion;
    if (previous != nullptr && previous->body == model.body && previous->scene.colliders == model.scene.colliders)
        model.colliders = previous->colliders;
    else
        for (const Collider& collider : model.scene.colliders)
            model.colliders.push_back(
                std::make_shared<const ColliderMotion>(readCollider(collider.file, model.body->character(), warn)));
    if (isSameShot && previous->settings.floor == model.settings.floor)
        model.floor = previous->floor;
    else if (model.settings.floor != FloorContact::Off)
        model.floor = model.settings.floor == FloorContact::On ? 0.0 : floorUnder(model.body->figure, *model.motion);
}

/// A setting may name a muscle that did not fit, and then does nothing.
std::vector<MuscleSettings> muscleSettingsOf(const Actor& actor, const Body& body) {
    std::vector<std::string> names = body.muscleNames;
    names.insert(names.end(), body.anatomy.leftOutMuscles.begin(), body.anatomy.leftOutMuscles.end());
    std::vector<MuscleSettings> settings = actor.muscleSettings(names);
    settings.resize(body.muscleNames.size());
    return settings;
}

std::shared_ptr<const Model> assembleModel(const Scene& scene, std::shared_ptr<const Body> body,
                                           std::shared_ptr<const Motion> motion, const Warn& warn,
                                           const Model* previous) {
    auto model = std::make_shared<Model>();
    model->scene = scene;
    model->settings = scene.actor().settings();
    model->muscles = muscleSettingsOf(scene.actor(), *body);
    model->shapeDeltas = shapeDeltasOf(scene, body->character());
    const bool sameBody = previous != nullptr && previous->body == body;
    const bool sameSurface = sameBody && previous->scene.actor().renderMesh == scene.actor().renderMesh &&
                             previous->settings.subdivision == model->settings.subdivision;
    model->surface =
        sameSurface ? previous->surface : buildSurface(*body, scene.actor().renderMesh, model->settings.subdivision);
    model->wrinkles = sameSurface ? previous->wrinkles : std::make_shared<const WrinkleRig>(body, model->surface);
    model->firing = sameBody ? previous->firing : std::make_shared<const Firing>(body->figure, body->anatomy);
    model->maps = sameBody ? editedMaps(*previous, scene.actor().maps) : evaluateMaps(*body, scene.actor().maps);
    model->tissue = sameBody && simulateAlike(model->maps, previous->maps) &&
                            !changesStage(previous->settings, model->settings, Stage::Skin)
                        ? previous->tissue
                        : std::make_shared<const Tissue>(*body, model->maps, model->settings);
    model->face =
        std::make_shared<const Face>(std::shared_ptr<const Figure>(body, &body->figure), scene, model->settings, warn,
                                     previous != nullptr ? previous->face.get() : nullptr);
    model->body = std::move(body);
    model->motion = std::move(motion);
    model->groundVelocity = sameBody && previous->motion == model->motion
                                ? previous->groundVelocity
                                : model->firing->dynamics().groundVelocity(*model->motion);
    placeObstacles(*model, warn, previous);
    return model;
}

}  // namespace

FrameRange Model::shot() const {
    const double duration = motion->duration() > 0 ? motion->duration() : face->duration();
    const double frames = std::min<double>(duration * scene.fps + 0.01, kFarthestFrame);
    return {scene.startFrame, scene.startFrame + static_cast<int>(frames)};
}

bool Model::simulatesAs(const Model& other) const {
    return body == other.body && surface == other.surface && motion == other.motion && scene.fps == other.scene.fps &&
           scene.startFrame == other.scene.startFrame && scene.actor().shapes == other.scene.actor().shapes &&
           scene.actor().face == other.scene.actor().face && colliders == other.colliders && muscles == other.muscles &&
           simulateAlike(maps, other.maps) && !changesStage(settings, other.settings, Stage::Skin) &&
           carrySameWrinkles(*this, other);
}

bool Model::movesMusclesAs(const Model& other) const {
    return muscles == other.muscles && !changesStage(settings, other.settings, Stage::Muscles) &&
           face->turnsHeadAs(*other.face);
}

std::shared_ptr<const Model> compile(const Scene& scene, std::shared_ptr<const Body> body,
                                     std::shared_ptr<const Motion> motion, const Model* previous) {
    return assembleModel(
        scene, std::move(body), std::move(motion), [](const std::string&) {}, previous);
}

std::shared_ptr<const Model> compile(const Scene& scene, const Warn& warn, const Model* previous) {
    const SceneSettings settings = scene.actor().settings();
    const bool sameBody = previous != nullptr && previous->scene.actor().rig == scene.actor().rig &&
                          !changesStage(previous->settings, settings, Stage::Rig);
    if (sameBody && previous->scene.actor().motion == scene.actor().motion && previous->scene.fps == scene.fps &&
        previous->scene.actor().jointMap == scene.actor().jointMap &&
        previous->scene.actor().take == scene.actor().take && previous->scene.actor().shapes == scene.actor().shapes &&
        !changesStage(previous->settings, settings, Stage::Motion))
        return assembleModel(scene, previous->body, previous->motion, warn, previous);
    // The motion is read first, since it is the quicker to refuse.
    const UnboundMotion motion = readMotion(scene.actor().motion, warn, scene.actor().take);
    const std::shared_ptr<const Body> body = sameBody ? previous->body : buildBody(scene.actor().rig, settings, warn);
    if (!sameBody) warnOfStrayMaps(body->figure, scene.actor().maps, warn);
    return assembleModel(scene, body, motion(*body, scene), warn, previous);
}

}  // namespace sinew
