#include "app/ui/tools/paint_tool.hpp"

#include "app/render/picking.hpp"
#include "app/ui/mouse.hpp"
#include "app/ui/setting_rows.hpp"
#include "app/ui/weight_ramp.hpp"
#include "engine/animation/face/face.hpp"
#include "engine/rigging/editing/places.hpp"

namespace sinew {

namespace {

/// In the order of kSkinMaps, and then the lips.
constexpr std::array<std::pair<const char*, const char*>, kSkinMaps.size() + 1> kMapLabels{
    {{"Stiffness", "A factor on the skin's stiffness. Stiffer skin spreads its stretch wider."},
     {"Sliding", "A factor on how far the skin slides. At 0 it is pinned to what lies beneath."},
     {"Fat", "A factor on the fat's depth. More fat jiggles more, and hides the muscles."},
     {"Damping", "A factor on how soon the skin's own motion dies away."},
     {"Bone contact", "At 1 the bones press through the skin."},
     {"Simulation", "At 0 the skin follows the animation, and at 1 the simulation."},
     {"Cloth hold", "At 1 cloth and hair are held to the skin, and at 0 they hang free."},
     {"Cloth reach", "A factor on how far cloth may stray from the skin that it follows."},
     {"Wrinkles", "A factor on the depth of wrinkles."},
     {"Reserve", "How much relief the skin has to give up. At 0 its sheen does not change with tension."},
     {"Lip zones", "How much the skin follows the lips. Paint 0 to protect a region."}}};

constexpr ParamSpec kRadiusSpec{.key = "radius",
                                .label = "Radius",
                                .unit = kMillimetre,
                                .initial = Brush().radius,
                                .slider = {0.005, 0.25},
                                .valid = {0.001, 5},
                                .tooltip = "The brush fades over its outer half. [ and ] change it too."};
constexpr ParamSpec kStrengthSpec{.key = "strength",
                                  .label = "Strength",
                                  .initial = 1,
                                  .tooltip = "The share of the way to the value that one stroke goes."};

void drawRamp(double white) {
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const float width = ImGui::GetContentRegionAvail().x;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    drawWeightRamp(at, width);
    for (const float share : {0.0F, 0.5F, 1.0F}) {
        const std::string label = fmt::format("{:g}", white * share);
        list.AddText({at.x + share * (width - ImGui::CalcTextSize(label.c_str()).x), at.y + em(0.6F)}, kQuietText,
                     label.c_str());
    }
    ImGui::Dummy({width, em(1.6F)});
}

void drawLayerRows(Workbench& bench, int map, std::span<const float> values) {
    constexpr ParamSpec kFade{
        .key = "fade",
        .label = "Top layer",
        .initial = 1,
        .tooltip = "How much of the layer that you paint on shows. Key it to fade the layer in and out."};
    if (toolButton("New layer", "Paints over what is there, on a layer that can be faded.", false, -1))
        bench.edit([&](Scene& scene) { scene.actor().maps[map].push_back(sampledLayer(bench.body(), values)); });
    if (bench.document.scene().actor().maps[map].empty()) return;
    const auto get = [map](const Scene& scene) {
        return scene.actor().maps[map].empty() ? Curve() : scene.actor().maps[map].back().keys;
    };
    const auto set = [map, frame = bench.playhead()](Scene& scene, const Curve& keys, double held) {
        if (!scene.actor().maps[map].empty()) scene.actor().maps[map].back().keys = weightKeys(keys, frame, held);
    };
    keyedRow(bench, kFade, {fmt::format("{} layer", kMapLabels[map].first), kFade.slider, get, set}, 1);
}

}  // namespace

void PaintTool::scaleRadius(double factor) {
    brush_.radius = std::clamp(brush_.radius * factor, kRadiusSpec.valid.low, kRadiusSpec.valid.high);
}

void PaintTool::readValues(const Workbench& bench) {
    const bool isBehind = bench.model().scene != bench.document.scene();
    if (model_ && model_->surface == bench.model().surface && (stroke_ || isBehind) && !paintsLips()) return;
    if (model_ == bench.document.model()) return;
    if (model_ && model_->surface != bench.model().surface) stroke_.reset();
    model_ = bench.document.model();
    paint_.reset();
    values_ = paintsLips() ? std::vector<float>(model_->shapeDeltas.size()) : model_->maps[map_];
    if (const LipRig* lips = model_->face->lips(); paintsLips() && lips != nullptr)
        for (int i = 0; i < count(lips->followers); ++i) values_[lips->followers[i].point] = model_->face->falloff()[i];
}

void PaintTool::showValues(Workbench& bench) {
    if (!paint_) {
        const RenderSurface& shown = *model_->surface;
        const std::vector<float> values = shown.sampled(values_);
        std::vector<Vec4f> paint(values.size());
        for (int p = 0; p < count(values); ++p)
            paint[p] << weightColour(std::clamp(values[p] / static_cast<float>(whiteValue()), 0.0F, 1.0F)),
                shown.isSkin[p] != (map_ == kHoldMap || map_ == kReachMap) ? 0.85F : 0.0F;
        paint_ = std::make_shared<const std::vector<Vec4f>>(std::move(paint));
    }
    bench.display.paint = paint_;
}

/// Samples cover the whole skin, so they replace the last stroke's.
void PaintTool::storeValues(Workbench& bench, std::vector<float> values, int gesture) {
    values_ = std::move(values);
    paint_.reset();
    bench.edit(
        [&](Scene& scene) {
            std::vector<MapLayer>& layers = scene.actor().maps[map_];
            if (layers.empty() || layers.back().samples.empty()) layers.emplace_back();
            layers.back().samples = sampledLayer(*model_->body, values_).samples;
        },
        gesture);
}

void PaintTool::addZone(Workbench& bench, const Vec3& place, double radius, double strength, int gesture) const {
    const Figure& figure = model_->body->figure;
    bench.edit(
        [&](Scene& scene) {
            for (const Vec3& centre : {place, mirroredPoint(figure, place)}) {
                scene.actor().face.zones.push_back(
                    {sceneNumbers(figure, centre), radius / figure.character.space.metresPerUnit, strength});
                if (!brush_.mirrors || (mirroredPoint(figure, place) - place).norm() < radius / 2) break;
            }
        },
        gesture);
}

void PaintTool::paintAt(Workbench& bench, const Vec3& place) {
    if (lastPlace_ && (place - *lastPlace_).norm() < (paintsLips() ? 0.5 : 0.1) * brush_.radius) return;
    lastPlace_ = place;
    stroke_->reach(place);
    if (!paintsLips()) return storeValues(bench, stroke_->values(), gesture_);
    // A zone takes the falloff a share of the way to 1 or to 0; this one takes its centre where the stroke would.
    const Figure& figure = model_->body->figure;
    const SurfaceHit hit = figure.skin.nearest(place.cast<float>());
    const WrapPlace centre{figure.skin.mesh().triangles[hit.triangle], hit.weights, Vec3f::Zero()};
    const float now = centre.of(values_);
    const float wanted = centre.of(stroke_->values());
    const double share = brush_.smooths || (brush_.value > 0 && brush_.value < 1)
                             ? (wanted - now) / std::max(wanted > now ? 1 - now : now, 1e-6F)
                             : brush_.strength * (2 * brush_.value - 1);
    addZone(bench, place, brush_.radius, std::clamp(share, -1.0, 1.0), gesture_);
}

void PaintTool::drawMaps(Workbench& bench) {
    heading("Map");
    for (int map = 0; map < count(kMapLabels); ++map) {
        if (map % 2 == 1) ImGui::SameLine(0, 2);
        ImGui::BeginDisabled(map == count(kSkinMaps) && bench.model().face->lips() == nullptr);
        if (toolButton(kMapLabels[map].first, kMapLabels[map].second, map == map_, columnWidth(2))) {
            const bool paintedLips = paintsLips();
            map_ = map;
            model_.reset();
            brush_.value = std::min(brush_.value, whiteValue());
            if (paintedLips != paintsLips()) brush_.radius = paintsLips() ? 0.015 : kRadiusSpec.initial;
        }
        ImGui::EndDisabled();
    }
    readValues(bench);
    drawRamp(whiteValue());
    hint(kMapLabels[map_].second);
}

void PaintTool::drawBrush() {
    ImGui::Spacing();
    heading("Brush");
    if (const auto mode = segments({"Paint", "Smooth"}, brush_.smooths ? 1 : 0)) brush_.smooths = *mode == 1;
    const ParamSpec valueSpec{.key = "value",
                              .label = "Value",
                              .slider = {0, whiteValue()},
                              .valid = {0, paintsLips() ? 1 : kSkinMaps[map_].most},
                              .tooltip = "What the brush paints."};
    ImGui::BeginDisabled(brush_.smooths);
    if (const auto edit = numberRow(valueSpec, brush_.value)) brush_.value = edit->value;
    ImGui::EndDisabled();
    if (const auto edit = numberRow(kRadiusSpec, brush_.radius)) brush_.radius = edit->value;
    if (const auto edit = numberRow(kStrengthSpec, brush_.strength)) brush_.strength = edit->value;
    rowLabel("Mirror", "Paints the other side too.");
    ImGui::Checkbox("##mirror", &brush_.mirrors);
}

void PaintTool::draw(Workbench& bench) {
    ImGui::Spacing();
    drawMaps(bench);
    drawBrush();
    ImGui::Spacing();
    ImGui::BeginDisabled(paintsLips() && brush_.smooths);
    if (toolButton("Flood", "Applies the brush to the whole skin.", false, columnWidth(2))) {
        const Figure& figure = model_->body->figure;
        const Box3 bounds = boundsOf(figure.character.surface.points).cast<double>();
        Stroke stroke(figure, brush_, values_);
        stroke.flood();
        if (paintsLips())
            addZone(bench, bounds.center(), bounds.diagonal().norm(), brush_.strength * (2 * brush_.value - 1), 0);
        else
            storeValues(bench, stroke.values(), 0);
    }
    ImGui::EndDisabled();
    ImGui::SameLine(0, 2);
    if (toolButton("Reset", "Goes back to this map's automatic values.", false, columnWidth(2)))
        bench.edit(
            [&](Scene& scene) { paintsLips() ? scene.actor().face.zones.clear() : scene.actor().maps[map_].clear(); });
    if (map_ < kWrinkleMap) drawLayerRows(bench, map_, values_);
    ImGui::Spacing();
    hint("Drag on the skin to paint, and beside it or with Alt to orbit.");
}

bool PaintTool::drawOverlay(Workbench& bench, const ViewSpace& view, bool isShown) {
    if (!isShown) {
        if (paint_ && bench.display.paint == paint_) bench.display.paint.reset();
        stroke_.reset();
        return false;
    }
    const ImGuiIO& io = ImGui::GetIO();
    readValues(bench);
    const auto patch = isMouseFree() || stroke_
                           ? pickSkin(*bench.model().surface, *bench.frame(), view.eye(), view.rayThrough(io.MousePos))
                           : std::nullopt;
    if (patch && io.MouseClicked[0]) {
        stroke_.emplace(model_->body->figure, brush_, values_);
        gesture_ = ImGui::GetFrameCount();
        lastPlace_.reset();
    }
    if (patch) {
        const TriangleMesh& rest = bench.model().surface->character.surface;
        const WrapPlace place{rest.triangles[patch->triangle], patch->weights, Vec3f::Zero()};
        if (stroke_) paintAt(bench, place.of(rest.points).cast<double>());
        const Vec3f centre = place.of(bench.frame()->shown());
        const Vec3f rim = centre + (view.camera.orientation * Vec3::UnitX() * brush_.radius).cast<float>();
        const float radius = view.pixelOf(rim).value_or(io.MousePos).x - view.pixelOf(centre).value_or(io.MousePos).x;
        ImGui::GetWindowDrawList()->AddCircle(io.MousePos, radius, kText, 48, em(0.1F));
        ImGui::GetWindowDrawList()->AddCircle(io.MousePos, radius / 2, faded(kText, 0.4F), 48);
    } else if (stroke_) {
        stroke_->lift();
    }
    const bool takesMouse = patch || stroke_;
    if (!io.MouseDown[0]) stroke_.reset();
    showValues(bench);
    return takesMouse;
}

}  // namespace sinew
