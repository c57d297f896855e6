#include "engine/runtime/model.hpp"

#include "engine/animation/collider_motion.hpp"
#include "engine/animation/face/face.hpp"
#include "engine/animation/motion_reader.hpp"
#include "engine/animation/placed_motion.hpp"
#include "engine/animation/random_poses.hpp"
#include "engine/core/alongside.hpp"
#include "engine/core/text.hpp"
#include "engine/rigging/build_body.hpp"
#include "engine/rigging/flesh/flesh_rig.hpp"
#include "engine/rigging/garments/wardrobe.hpp"
#include "engine/rigging/map_places.hpp"
#include "engine/rigging/relief_rig.hpp"
#include "engine/rigging/tissue.hpp"
#include "engine/rigging/wrinkle_rig.hpp"
#include "engine/runtime/cast.hpp"
#include "engine/runtime/fixes.hpp"
#include "engine/runtime/wrinkles.hpp"

namespace sinew {
namespace {

bool changesStage(const SceneSettings& a, const SceneSettings& b, Stage stage) {
    return std::ranges::any_of(sceneParams(), [&](const auto& param) {
        return param.spec.invalidates <= stage && param.get(a) != param.get(b);
    });
}

bool simulateAlike(const SkinMaps& a, const SkinMaps& b) {
    return std::equal(a.begin(), a.begin() + kHoldMap, b.begin());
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

std::vector<MapFade> fadesOf(const Model& model) {
    const MapLayers& layers = model.scene.actor().maps;
    std::vector<MapFade> fades;
    for (int m = 0; m < count(layers); ++m) {
        // Each adds to what lies under it, once those over it are gone.
        MapLayers kept;
        kept[m] = layers[m];
        std::vector<float> with = model.maps[m];
        for (int layer = count(layers[m]) - 1; layer >= 0; --layer) {
            if (layers[m][layer].keys.empty()) continue;
            kept[m].erase(kept[m].begin() + layer);
            MapFade& fade = fades.emplace_back(MapFade{m, layers[m][layer].keys, with});
            with = evaluateMaps(*model.body, kept)[m];
            for (int p = 0; p < count(with); ++p) fade.added[p] -= with[p];
        }
    }
    return fades;
}

std::shared_ptr<const Motion> shotMotion(const Model& model) {
    const SceneSettings& settings = model.settings;
    const Body& body = *model.body;
    const Skeleton& skeleton = body.character().skeleton;
    const Rigid place{fromRotationVector(settings.placeTurn * Vec3::UnitY()),
                      {settings.placeX, settings.placeY, settings.placeZ}};
    const bool isPlaced = settings.placeTurn != 0 || !place.translation.isZero(0);
    if (skeleton.empty() && (isPlaced || settings.poses > 0))
        throw Error("{}: has no joints, so it cannot be placed or posed. Rig it, or bring it in as a prop.",
                    body.character().source);
    std::shared_ptr<const Motion> motion = model.clip;
    if (settings.poses > 0)
        motion = randomPoses(body.figure, body.rootJoint, settings.poses, model.scene.fps);
    else if (settings.cycles > 0 && motion->duration() > 0)
        motion = cycledMotion(motion, skeleton, body.rootJoint, settings.cycles, model.scene.fps);
    return isPlaced ? placedMotion(motion, skeleton, place) : motion;
}

void placeOnFloor(Model& model, const Model* previous) {
    const bool isSameShot =
        previous != nullptr && previous->body->flesh == model.body->flesh && previous->motion == model.motion;
    std::future<Vec3> velocity;
    if (!isSameShot) velocity = alongside([&] { return model.firing->dynamics().groundVelocity(*model.motion); });
    if (isSameShot && previous->settings.floor == model.settings.floor)
        model.floor = previous->floor;
    else if (model.settings.floor != FloorContact::Off && model.settings.poses == 0)
        model.floor = model.settings.floor == FloorContact::On ? 0.0 : floorUnder(model.body->figure, *model.motion);
    model.groundVelocity = isSameShot ? previous->groundVelocity : velocity.get();
}

void tailorFor(Model& model) {
    const Wardrobe& wardrobe = *model.body->wardrobe;
    if (!wardrobe.isEmpty())
        model.drape = tailor(wardrobe, model.settings, model.maps[kHoldMap], model.maps[kReachMap]);
}

/// The assignments that hold keys, of the settings that reach `stage`.
std::vector<Assignment> keysReaching(const Actor& actor, Stage stage) {
    std::vector<Assignment> keyed;
    for (const Assignment& assignment : actor.assignments())
        if (const ParamSpec* spec = keyedSpecOf(assignment); spec != nullptr && spec->invalidates <= stage)
            keyed.push_back(assignment);
    return keyed;
}

bool carrySameWrinkles(const Model& a, const Model& b) {
    if (a.wrinkles->isCarried() &&
        keysReaching(a.scene.actor(), Stage::Look) != keysReaching(b.scene.actor(), Stage::Look))
        return false;
    if (!carriesWrinkles(a) || !carriesWrinkles(b)) return carriesWrinkles(a) == carriesWrinkles(b);
    return a.settings.wrinkleStrength == b.settings.wrinkleStrength && a.settings.wrinkleAge == b.settings.wrinkleAge &&
           a.maps[kWrinkleMap] == b.maps[kWrinkleMap];
}

bool changesStage(const Model& a, const Model& b, Stage stage) {
    return changesStage(a.settings, b.settings, stage) ||
           keysReaching(a.scene.actor(), stage) != keysReaching(b.scene.actor(), stage);
}

/// A setting may name a muscle that did not fit, and then does nothing.
std::vector<MuscleSettings> muscleSettingsOf(const Actor& actor, const Body& body, std::optional<double> frame = {}) {
    std::vector<std::string> names = body.muscleNames;
    names.insert(names.end(), body.anatomy.leftOutMuscles.begin(), body.anatomy.leftOutMuscles.end());
    std::vector<MuscleSettings> settings = actor.muscleSettings(names, frame);
    settings.resize(body.muscleNames.size());
    return settings;
}

std::shared_ptr<const ReliefProbe> reliefProbeOf(const Body& body, const RenderSurface& surface,
                                                 const ReliefProbe* before) {
    return surface.relief ? std::make_shared<const ReliefProbe>(surface.relief->probe(body, before)) : nullptr;
}

std::shared_ptr<Model> assembleModel(const Scene& scene, std::shared_ptr<const Body> body,
                                     const std::function<std::shared_ptr<const Motion>()>& bindClip, const Warn& warn,
                                     const Model* previous) {
    auto model = std::make_shared<Model>();
    model->scene = scene;
    model->settings = scene.actor().settings();
    model->muscles = muscleSettingsOf(scene.actor(), *body);
    model->shapeDeltas = shapeDeltasOf(scene, body->character());
    const bool sameBody = previous != nullptr && previous->body == body;
    const bool sameSurface = previous != nullptr && previous->body->flesh == body->flesh &&
                             previous->scene.actor().renderMesh == scene.actor().renderMesh &&
                             previous->settings.subdivision == model->settings.subdivision;
    std::future<std::shared_ptr<const RenderSurface>> surface;
    if (!sameSurface)
        surface = alongside([&] { return buildSurface(*body, scene.actor().renderMesh, model->settings.subdivision); });
    model->clip = bindClip();
    model->surface = sameSurface ? previous->surface : surface.get();
    model->reliefProbe = sameBody && sameSurface ? previous->reliefProbe
                                                 : reliefProbeOf(*body, *model->surface,
                                                                 sameSurface ? previous->reliefProbe.get() : nullptr);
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
    tailorFor(*model);
    model->fades = sameBody && previous->scene.actor().maps == scene.actor().maps ? previous->fades : fadesOf(*model);
    model->fixes = bindFixes(*model, sameSurface ? previous : nullptr, warn);
    const bool isSamePlace = previous != nullptr && previous->body->flesh == model->body->flesh &&
                             previous->clip == model->clip &&
                             !changesStage(previous->settings, model->settings, Stage::Place);
    model->motion = isSamePlace ? previous->motion : shotMotion(*model);
    model->duration = model->motion->duration() > 0 ? model->motion->duration() : model->face->duration();
    placeOnFloor(*model, previous);
    return model;
}

/// With the settings and the maps of that frame; null if none of them is keyed.
std::shared_ptr<Model> withKeyedValues(const Model& model, int frame) {
    if (keysReaching(model.scene.actor(), Stage::Look).empty() && model.fades.empty()) return nullptr;
    auto keyed = std::make_shared<Model>(model);
    keyed->settings = model.scene.actor().settings(frame);
    for (const auto& [map, keys, added] : model.fades)
        for (int p = 0; p < count(added); ++p) keyed->maps[map][p] -= static_cast<float>(1 - keys(frame)) * added[p];
    for (const MapFade& fade : model.fades)
        for (float& value : keyed->maps[fade.map])
            value = std::clamp(value, 0.0F, static_cast<float>(kSkinMaps[fade.map].most));
    return keyed;
}

bool isSameButForEdits(RigSource a, const RigSource& b) {
    a.muscleEdits = b.muscleEdits;
    return a == b;
}

std::shared_ptr<Model> compileActor(const Scene& scene, const Warn& warn, const Model* previous) {
    const Actor& actor = scene.actor();
    const SceneSettings settings = actor.settings();
    const Actor* before = previous != nullptr ? &previous->scene.actor() : nullptr;
    std::shared_ptr<const Body> body;
    if (before != nullptr && isSameButForEdits(before->rig, actor.rig) &&
        !changesStage(previous->settings, settings, Stage::Rig))
        body = before->rig == actor.rig ? previous->body
                                        : std::make_shared<const Body>(*previous->body, actor.rig.muscleEdits);
    if (body && before->motion == actor.motion && previous->scene.fps == scene.fps &&
        before->jointMap == actor.jointMap && before->take == actor.take && before->shapes == actor.shapes &&
        !changesStage(previous->settings, settings, Stage::Motion))
        return assembleModel(
            scene, body, [&] { return previous->clip; }, warn, previous);

    // The motion is read first, since it is the quicker to refuse.
    const UnboundMotion motion = readMotion(actor.motion, warn, actor.take);
    if (!body) {
        body = buildBody(actor.rig, settings, warn);
        warnOfStrayMaps(body->figure, actor.maps, warn);
    }
    return assembleModel(
        scene, body, [&] { return motion(*body, scene); }, warn, previous);
}

/// What `previous` made of the scene's actor in hand, found by its name or else by its number.
const Model* earlierSelf(const Scene& scene, const Model* previous) {
    if (previous == nullptr) return nullptr;
    int index = previous->scene.findActor(scene.actor().label());
    if (index < 0) index = scene.lead.index;
    const int lead = previous->scene.lead.index;
    if (index == lead) return previous;
    if (index > lead) --index;
    return index < count(previous->others) ? previous->others[index].get() : nullptr;
}

}  // namespace

double Model::preroll() const { return settings.preroll * body->flesh->timeScale; }

FrameRange Model::shot() const {
    const double frames = std::min<double>(duration * scene.fps + 0.01, kFarthestFrame);
    return {scene.startFrame, scene.startFrame + static_cast<int>(frames)};
}

bool Model::simulatesAs(const Model& other) const {
    return movesBodyAs(other) && maps[kHoldMap] == other.maps[kHoldMap] && maps[kReachMap] == other.maps[kReachMap] &&
           !changesStage(*this, other, Stage::Garments);
}

bool Model::movesBodyAs(const Model& other) const {
    return hasPointsOf(other) && motion == other.motion && scene.fps == other.scene.fps &&
           scene.startFrame == other.scene.startFrame && scene.actor().shapes == other.scene.actor().shapes &&
           scene.actor().face == other.scene.actor().face && colliders == other.colliders &&
           partners == other.partners && fades == other.fades && duration == other.duration &&
           muscles == other.muscles && simulateAlike(maps, other.maps) && !changesStage(*this, other, Stage::Skin) &&
           carrySameWrinkles(*this, other);
}

bool Model::movesMusclesAs(const Model& other) const {
    return muscles == other.muscles && !changesStage(*this, other, Stage::Muscles) && face->turnsHeadAs(*other.face);
}

std::shared_ptr<const Model> compile(const Scene& scene, std::shared_ptr<const Body> body,
                                     std::shared_ptr<const Motion> motion, const Model* previous) {
    const Warn silent = [](const std::string&) {};
    const std::shared_ptr<Model> model = assembleModel(
        scene, std::move(body), [&] { return std::move(motion); }, silent, previous);
    joinCast(std::array{model}, std::array{previous}, silent);
    return model;
}

std::shared_ptr<const Model> compile(const Scene& scene, const Warn& warn, const Model* previous) {
    std::vector<std::shared_ptr<Model>> cast;
    std::vector<const Model*> before;
    Scene own = scene;
    for (own.lead.index = 0; own.lead.index < count(scene.actors); ++own.lead.index) {
        if (scene.findActor(own.actor().label()) != own.lead.index)
            throw Error("two actors are called \"{}\". Give each a name of its own.", excerpt(own.actor().label()));
        cast.push_back(compileActor(own, warn, before.emplace_back(earlierSelf(own, previous))));
    }
    joinCast(cast, before, warn);
    const std::shared_ptr<Model> lead = cast[scene.lead.index];
    std::ranges::remove_copy(cast, std::back_inserter(lead->others), lead);
    return lead;
}

std::vector<std::shared_ptr<const Model>> castOf(const std::shared_ptr<const Model>& model) {
    std::vector<std::shared_ptr<const Model>> cast = model->others;
    cast.insert(cast.begin() + std::min(model->scene.lead.index, count(cast)), model);
    return cast;
}

std::shared_ptr<const Model> keyedAt(const std::shared_ptr<const Model>& model, int frame, const Model* previous) {
    const Actor& actor = model->scene.actor();
    const std::shared_ptr<Model> keyed = withKeyedValues(*model, frame);
    if (!keyed) return model;
    if (!keysReaching(actor, Stage::Muscles).empty()) keyed->muscles = muscleSettingsOf(actor, *model->body, frame);
    const Model& last = previous != nullptr ? *previous : *model;
    const auto differs = [&](std::initializer_list<double SceneSettings::*> members) {
        return keyed->maps != last.maps || std::ranges::any_of(members, [&](auto member) {
                   return keyed->settings.*member != last.settings.*member;
               });
    };
    using S = SceneSettings;
    keyed->tissue = differs({&S::skinStiffness, &S::skinBending, &S::skinSliding, &S::skinDamping, &S::fatFirmness})
                        ? std::make_shared<const Tissue>(*model->body, model->maps, keyed->settings)
                        : last.tissue;
    keyed->drape = last.drape;
    if (differs({&S::clothBending, &S::clothFriction, &S::clothDrag, &S::clothSettling, &S::hairStiffness,
                 &S::hairDamping}))
        tailorFor(*keyed);
    return keyed;
}

std::shared_ptr<const Model> lookAt(const Model& model, int frame) {
    const std::shared_ptr<const Model> keyed = withKeyedValues(model, frame);
    return keyed ? keyed : std::shared_ptr<const Model>(std::shared_ptr<void>(), &model);
}

}  // namespace sinew
