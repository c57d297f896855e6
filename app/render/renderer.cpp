#include "app/render/renderer.hpp"

#include <utility>

#include "app/render/figure_drawing.hpp"
#include "app/render/lighting.hpp"
#include "app/render/programs.hpp"
#include "engine/rigging/garments/wardrobe.hpp"

namespace sinew {
namespace {

using Pass = Programs::Pass;

constexpr std::array kSplitParts{MicroShow::None, MicroShow::Static, MicroShow::Dynamic};

double aspectOf(const Canvas& canvas) { return static_cast<double>(canvas.width()) / canvas.height(); }

bool isSplit(const Display& display) {
    return display.micro == MicroShow::Split && display.look != SkinLook::Tension && display.layers == Layers();
}

void fillRectangle(int left, int bottom, int width, int height, const Vec3f& colour) {
    glEnable(GL_SCISSOR_TEST);
    glScissor(left, bottom, width, height);
    glClearColor(colour.x(), colour.y(), colour.z(), 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glDisable(GL_SCISSOR_TEST);
}

/// Front faces alone, over what is drawn. They leave no depth.
void beginBlending() {
    glEnable(GL_BLEND);
    glEnable(GL_CULL_FACE);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glDepthMask(GL_FALSE);
}

void endBlending() {
    glDisable(GL_BLEND);
    glDisable(GL_CULL_FACE);
    glDepthMask(GL_TRUE);
}

void drawDividers(const Canvas& canvas) {
    for (const int third : {1, 2})
        fillRectangle(canvas.width() * third / 3 - 1, 0, 2, canvas.height(), Vec3f::Constant(0.08F));
}

}  // namespace

struct Renderer::Stage {
    /// The first of `models` is the one in hand.
    void load(std::span<const Model* const> models, bool forgives, const Warn& tell);
    /// Makes the pass's program current, under those lights.
    const GlProgram& light(Pass pass, const Lighting& lighting, const std::string& defines = {});
    void castShadows(const Lighting& lighting);
    void drawUnderSkin(const FigureDrawing& figure, const Lighting& lighting);
    /// Over the anatomy that is drawn: what shows through it, and the sheets of fascia.
    void drawTranslucent(const Lighting& lighting, const Camera& camera, const Canvas& canvas);
    /// `pixel` is the size of one on the nearest skin [m]. `marker` is a ring's centre and radius.
    void drawSkin(const FigureDrawing& figure, const Lighting& lighting, const Display& display, double pixel,
                  const Vec2f& size, const Vec4f& marker);
    void drawLoupes(const Frame& frame, const Display& display, const Canvas& canvas);
    /// A draft gets the backdrop and the floor alone, and its figure is drawn over them.
    void finish(const Lighting& lighting, const Camera& camera, const Vec4f& floor, float occlusionRadius,
                const Canvas& canvas);
    [[nodiscard]] Lighting patchLighting(const Frame& frame, const SkinPatch& patch, const Display& display,
                                         double aspect, bool hasShadows) const;

    ShadowMap keyShadows{kShadowSide, GL_TEXTURE0};
    ShadowMap draftShadows{kDraftShadowSide, GL_TEXTURE0};
    ShadowMap rimShadows{kRimShadowSide, GL_TEXTURE8};
    GlObject noAttributes{GlObject::Kind::VertexArray};
    Programs programs;

    std::vector<std::unique_ptr<FigureDrawing>> figures;
    ColliderDrawing colliders;
};

void Renderer::Stage::load(std::span<const Model* const> models, bool forgives, const Warn& tell) {
    std::vector<std::unique_ptr<FigureDrawing>> spare = std::exchange(figures, {});
    for (const Model* model : models) {
        const auto kept = std::ranges::find_if(
            spare, [&](const auto& figure) { return figure && figure->surface == model->surface; });
        figures.push_back(kept != spare.end() ? std::move(*kept) : std::make_unique<FigureDrawing>(*model));
        figures.back()->load(*model, forgives, tell);
    }
    keyShadows.bind();
    rimShadows.bind();
    glEnable(GL_DEPTH_TEST);
}

const GlProgram& Renderer::Stage::light(Pass pass, const Lighting& lighting, const std::string& defines) {
    const GlProgram& program = programs.of(pass, lighting.isDraft ? "#define DRAFT\n" + defines : defines);
    lighting.use(program);
    return program;
}

void Renderer::Stage::castShadows(const Lighting& lighting) {
    const auto cast = [&](const ShadowMap& map, const Eigen::Matrix4f& toMap) {
        const auto aim = [&](Pass pass) {
            const GlProgram& program = programs.of(pass);
            glUseProgram(program);
            program.set("viewProjection", toMap);
        };
        map.begin();
        aim(Pass::PlainShadow), colliders.draw();
        for (const std::unique_ptr<FigureDrawing>& figure : figures) {
            const Layers& layers = figure->shown.layers;
            if (layers == Layers())
                aim(Pass::PlainShadow),
                    figure->skin.drawPositions([&](int batch) { return figure->textures->isOpaque(batch); });
            if (layers.muscles) aim(Pass::MuscleShadow), figure->muscles->draw();
            if (layers.bones) aim(Pass::BoneShadow), figure->bones.draw();
        }
        map.bind();
    };
    cast(lighting.isDraft ? draftShadows : keyShadows, lighting.toShadow);
    if (lighting.hasRimShadows()) cast(rimShadows, lighting.toRimShadow);
}

void Renderer::Stage::drawUnderSkin(const FigureDrawing& figure, const Lighting& lighting) {
    const Layers& layers = figure.shown.layers;
    if (layers.muscles) {
        light(Pass::Muscle, lighting).set("colouring", static_cast<int>(figure.shown.muscleColour));
        figure.muscles->draw();
    }
    if (layers.bones) light(Pass::Bone, lighting), figure.bones.draw();
    if (layers == Layers() && !figure.strands.isEmpty()) light(Pass::Strand, lighting), figure.strands.draw();
}

void Renderer::Stage::drawTranslucent(const Lighting& lighting, const Camera& camera, const Canvas& canvas) {
    constexpr double kClearDepth = 0.005;  // [adult m]
    const auto prepare = [&](const FigureDrawing& figure, Pass pass, const std::string& defines) {
        const GlProgram& program = light(pass, lighting, defines);
        program.set("depthRange", Vec2f(camera.depthRange.cast<float>()));
        program.set("clearDepth", static_cast<float>(kClearDepth * figure.body->figure.size));
        program.set("colouring", static_cast<int>(figure.shown.muscleColour));
    };
    if (!lighting.isDraft) canvas.keepDepth();
    beginBlending();
    for (const std::unique_ptr<FigureDrawing>& figure : figures) {
        const Layers& layers = figure->shown.layers;
        if (!layers.muscles) continue;
        if (!lighting.isDraft) {
            glEnable(GL_CULL_FACE);
            glDepthFunc(GL_GREATER);
            if (layers.bones) prepare(*figure, Pass::Bone, "#define BENEATH\n"), figure->bones.draw();
            prepare(*figure, Pass::Muscle, "#define BENEATH\n"), figure->muscles->draw();
            glDepthFunc(GL_LESS);
        }
        glDisable(GL_CULL_FACE);  // a film's two faces may be pressed through each other
        prepare(*figure, Pass::Muscle, "#define FASCIA\n"), figure->muscles->drawFasciae();
        if (lighting.isDraft) continue;
        // Their depth, for the occlusion, comes after their colour, or a clear film would hide another.
        glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE), glDepthMask(GL_TRUE);
        figure->muscles->drawFasciae();
        glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE), glDepthMask(GL_FALSE);
    }
    endBlending();
}

void Renderer::Stage::drawSkin(const FigureDrawing& figure, const Lighting& lighting, const Display& display,
                               double pixel, const Vec2f& size, const Vec4f& marker) {
    constexpr std::array kVariants{"SHADED", "TENSION", "MICRO", "HEIGHT"};
    constexpr double kCoarsestRelief = 64;  // texels a pixel
    const bool isGhost = display.layers != Layers();
    std::string defines = fmt::format("#define {}\n", isGhost ? "GHOST" : kVariants.at(static_cast<int>(display.look)));
    if (lighting.closeness > 0) defines += "#define CLOSE\n";
    if (display.clay) defines += "#define CLAY\n";
    if (display.paint || display.wireframe) defines += "#define OVERLAY\n";
    const bool hasDetail = !isGhost && !lighting.isDraft && pixel < kCoarsestRelief * figure.textures->finestTexel();
    constexpr float kBeyond = 1e9F;
    const std::array<Vec2f, 4> edges{{{kBeyond, kBeyond}, {0, kBeyond}, {0, 0}, {size.x() / 3, size.x() * 2 / 3}}};
    const auto prepare = [&](int batch, bool isWrinkled) {
        const std::string own = fmt::format("{}{}{}{}", defines, figure.textures->defines(batch),
                                            hasDetail && figure.skin.batches()[batch].isSkin ? "#define DETAIL\n" : "",
                                            isWrinkled ? "#define WRINKLES\n" : "");
        const GlProgram& program = light(Pass::Skin, lighting, own);
        program.set("splitEdges", edges.at(static_cast<int>(display.micro)));
        program.set("pictureSize", size);
        program.set("marker", marker);
        program.set("showsGlyphs", display.glyphs ? 1.0F : 0.0F);
        program.set("showsWires", display.wireframe ? 1.0F : 0.0F);
        figure.textures->use(program, batch);
    };
    if (isGhost) beginBlending();
    const bool showsWrinkles = !isGhost && (display.look == SkinLook::Shaded || display.look == SkinLook::Micro);
    figure.skin.draw({lighting.viewProjection, lighting.eye, static_cast<float>(pixel), showsWrinkles}, prepare);
    endBlending();
}

Lighting Renderer::Stage::patchLighting(const Frame& frame, const SkinPatch& patch, const Display& display,
                                        double aspect, bool hasShadows) const {
    constexpr double kLeastShadowRadius = 0.1;  // [m]; a sharper map would show the facets
    const RenderSurface& surface = *figures[0]->surface;
    const Camera camera = patch.camera(surface, frame);
    constexpr float kTowardsEye =
        0.62F;  // a patch is nearly flat, so a light that is far to one side gives it no sheen
    // The camera faces the triangle. Lights that turn twice as far as the shading normal does keep the same sheen.
    const std::vector<Triangle>& triangles = surface.character.surface.triangles;
    const std::vector<Vec3f> normals = pointNormals(frame.shown(), triangles);
    Vec3f normal = Vec3f::Zero();
    for (int c = 0; c < 3; ++c) normal += patch.weights[c] * normals[triangles[patch.triangle][c]];
    const Vec3 facing = camera.orientation * Vec3::UnitZ();
    const Quat tilt =
        rotationBetween(facing, normal.cast<double>() * std::copysign(1.0, facing.dot(normal.cast<double>())));
    Lighting lighting(camera, aspect, tilt * tilt * camera.orientation,
                      {kTowardsEye * display.light.across, kTowardsEye * display.light.up});
    const double radius = std::max(patch.width * std::max(aspect, 1.0), kLeastShadowRadius);
    if (hasShadows) lighting.aimShadows(camera.target, radius, radius);
    return lighting;
}

void Renderer::Stage::drawLoupes(const Frame& frame, const Display& display, const Canvas& canvas) {
    const std::vector<LoupePlace> places = loupePlaces(display, canvas);
    Display part;
    part.light = display.light;
    for (int i = 0; i < count(places); ++i) {
        const LoupePlace& place = places[i];
        const int bottom = canvas.height() - place.top - place.side;
        part.micro = places.size() > 1 ? kSplitParts.at(i) : display.micro;
        fillRectangle(place.left - 2, bottom - 2, place.side + 4, place.side + 4, {1, 0.62F, 0.25F});
        fillRectangle(place.left, bottom, place.side, place.side, Vec3f::Constant(0.15F));
        glViewport(place.left, bottom, place.side, place.side);
        drawSkin(*figures[0], patchLighting(frame, *display.loupe, part, 1, false), part, 0,
                 Vec2f::Constant(static_cast<float>(place.side)), Vec4f::Zero());
    }
}

void Renderer::Stage::finish(const Lighting& lighting, const Camera& camera, const Vec4f& floor, float occlusionRadius,
                             const Canvas& canvas) {
    const double aspect = aspectOf(canvas);
    const Vec3 corner = camera.ray({0, 0}, aspect);
    const auto cover = [&](const std::string& defines) {
        const GlProgram& program = light(Pass::Finish, lighting, defines);
        program.set("rayCorner", Vec3f(corner.cast<float>()));
        program.set("rayAcross", Vec3f((camera.ray({1, 0}, aspect) - corner).cast<float>()));
        program.set("rayUp", Vec3f((camera.ray({0, 1}, aspect) - corner).cast<float>()));
        program.set("depthRange", Vec2f(camera.depthRange.cast<float>()));
        program.set("floorPlane", floor);
        program.set("occlusionRadius", occlusionRadius);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    };
    lighting.isDraft ? canvas.beginDraft() : canvas.beginPicture();
    glViewport(0, 0, canvas.width(), canvas.height());
    glDisable(GL_DEPTH_TEST);
    glBindVertexArray(noAttributes);
    if (lighting.isDraft) {  // the floor is costly, and is clipped to where it can be
        cover("#define SKY\n");
        glEnable(GL_CLIP_DISTANCE0);
    }
    cover("");
    glDisable(GL_CLIP_DISTANCE0);
    glEnable(GL_DEPTH_TEST);
}

Renderer::Renderer() : stage_(std::make_unique<Stage>()) {}

Renderer::~Renderer() = default;

void Renderer::load(const Model& model) {
    std::vector models{&model};
    for (const std::shared_ptr<const Model>& other : model.others) models.push_back(other.get());
    stage_->load(models, false, warn);
}

void Renderer::warmUp(const Model& model, const ShotSpace& space, bool isDraft, const Canvas& canvas) {
    const Body& body = *model.body;
    Frame rest;
    rest.number = model.shot().first;
    rest.skin = body.character().surface.points;
    rest.refined = model.surface->character.surface.points;
    rest.strands = body.wardrobe->groom.points;
    Display display;
    display.isDraft = isDraft;
    glEnable(GL_SCISSOR_TEST);  // nobody sees this picture, and one pixel compiles as much as all do
    glScissor(0, 0, 1, 1);
    draw(model, space, rest, Orbit::framing(body, space, Subject::Body, aspectOf(canvas)).camera(body, space, rest),
         display, canvas);
    glDisable(GL_SCISSOR_TEST);
    glFlush();
}

void Renderer::draw(const Model& model, const ShotSpace& space, const Frame& frame, const Camera& camera,
                    const Display& display, const Canvas& canvas, std::span<const ShownFrame> others) {
    if (display.loupe && display.loupeFills) return drawCloseUp(model, frame, *display.loupe, display, canvas);
    Stage& stage = *stage_;
    std::vector models{&model};
    for (const ShownFrame& other : others) models.push_back(other.model.get());
    stage.load(models, true, warn);
    stage.figures[0]->pose(model, frame, display);
    const Layers& layers = stage.figures[0]->shown.layers;
    Box3 bounds = boundsOf(frame.skin).cast<double>();
    Display general = display;
    general.hiddenMeshes.clear();
    general.selectedMuscles.clear();
    general.paint.reset();
    for (int a = 0; a < count(others); ++a) {
        const Frame near = seenFrom(*others[a].frame, frame.origin);
        stage.figures[a + 1]->pose(*others[a].model, near, general);
        bounds.extend(boundsOf(near.skin).cast<double>());
    }
    stage.colliders.pose(model, frame);

    const Vec3 right = camera.orientation * Vec3::UnitX();
    Lighting lighting(camera, aspectOf(canvas), fromRotationVector(std::atan2(-right.z(), right.x()) * Vec3::UnitY()),
                      display.light);
    lighting.isDraft = display.isDraft;
    const double radius = 0.55 * std::max(space.bounds.diagonal().norm(), bounds.diagonal().norm());
    const double seen =
        std::max(1.2 * camera.distance * camera.halfHeight * std::hypot(aspectOf(canvas), 1), 0.1 * radius);
    if (seen < radius / 2)
        lighting.aimShadows(camera.eye() + camera.distance * camera.ray({0.5, 0.5}, 1), seen, 2 * radius);
    else
        lighting.aimShadows(bounds.center(), radius, radius);
    stage.castShadows(lighting);

    const auto finish = [&] {
        const double size = model.body->figure.size;
        const Eigen::Vector4d floor(std::fmod(frame.origin.x(), 1), std::fmod(frame.origin.z(), 1),
                                    space.floor.value_or(0) - frame.origin.y(), space.floor ? 2.6 * size : 0);
        const double occlusionRadius = layers == Layers() ? std::min(0.03 * std::max(size, 1.0), 0.04 * camera.distance)
                                                          : std::min(0.014 * size, 0.02 * camera.distance);
        stage.finish(lighting, camera, floor.cast<float>(), static_cast<float>(occlusionRadius), canvas);
    };
    display.isDraft ? finish() : canvas.beginFigure();
    for (const std::unique_ptr<FigureDrawing>& figure : stage.figures) stage.drawUnderSkin(*figure, lighting);
    if (!stage.colliders.isEmpty()) stage.light(Pass::Collider, lighting), stage.colliders.draw();
    if (display.layers.muscles) stage.drawTranslucent(lighting, camera, canvas);
    if (layers.skin) {
        const double pixelPerMetre = 2 * camera.halfHeight / canvas.height();
        Vec4f marker = Vec4f::Zero();
        if (display.loupe)
            marker << display.loupe->centre(*model.surface, frame),
                static_cast<float>(7 * camera.distance * pixelPerMetre);
        float nearest = std::numeric_limits<float>::max();
        for (const Vec3f& point : frame.skin) nearest = std::min(nearest, (point - lighting.eye).squaredNorm());
        for (const std::unique_ptr<FigureDrawing>& figure : stage.figures)
            stage.drawSkin(*figure, lighting, figure->shown,
                           std::min<double>(std::sqrt(nearest), camera.distance) * pixelPerMetre,
                           Eigen::Vector2i(canvas.width(), canvas.height()).cast<float>(), marker);
    }
    if (!display.isDraft) finish();
    if (isSplit(display)) drawDividers(canvas);
    if (display.loupe) stage.drawLoupes(frame, display, canvas);
}

void Renderer::drawCloseUp(const Model& model, const Frame& frame, const SkinPatch& patch, const Display& display,
                           const Canvas& canvas) {
    constexpr double kNarrowestShadowed = 0.015;  // [m]; a smaller patch would be all lit or all dark
    Stage& stage = *stage_;
    stage.load(std::array{&model}, true, warn);
    Display part = display;
    part.layers = {};
    stage.figures[0]->pose(model, frame, part);
    stage.colliders.pose(model, frame);
    if (display.loupe) part.look = SkinLook::Shaded;
    const int parts = isSplit(part) ? 3 : 1;
    const int width = (canvas.width() + parts - 1) / parts;
    const bool hasShadows = patch.width > kNarrowestShadowed;
    const Lighting lighting =
        stage.patchLighting(frame, patch, display, static_cast<double>(width) / canvas.height(), hasShadows);
    if (hasShadows) stage.castShadows(lighting);
    canvas.beginFigure();
    for (int i = 0; i < parts; ++i) {
        if (parts > 1) part.micro = kSplitParts.at(i);
        glViewport(canvas.width() * i / parts, 0, width, canvas.height());
        stage.drawSkin(*stage.figures[0], lighting, part, 0, Eigen::Vector2i(width, canvas.height()).cast<float>(),
                       Vec4f::Zero());
    }
    stage.finish(lighting, patch.camera(*model.surface, frame), Vec4f::Zero(), 0, canvas);
    if (parts > 1) drawDividers(canvas);
}

std::vector<LoupePlace> Renderer::loupePlaces(const Display& display, const Canvas& canvas) {
    const int shorter = std::min(canvas.width(), canvas.height());
    const int margin = shorter / 40;
    const int side = std::max(std::min(shorter * 9 / 20, canvas.width() / 3 - 2 * margin), 1);
    if (display.micro != MicroShow::Split) return {{canvas.width() - side - margin, margin, side}};
    std::vector<LoupePlace> places;
    for (const int sixth : {1, 3, 5}) places.push_back({canvas.width() * sixth / 6 - side / 2, margin, side});
    return places;
}

}  // namespace sinew
