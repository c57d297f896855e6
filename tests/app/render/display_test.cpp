#include "app/render/offscreen.hpp"
#include "app/render/picking.hpp"
#include "app/render/renderer.hpp"
#include "tests/support/shots.hpp"

namespace sinew::test {
namespace {

/// A figure with its elbows bent.
class Studio {
public:
    explicit Studio(const Path& character = example("arm.fbx")) : body(bodyOf(character)) { canvas_.resize(240, 180); }

    /// A column for each pixel.
    Eigen::Array3Xf picture(const Display& display) {
        renderer_.draw(*model, space, frame, camera, display, canvas_);
        return Eigen::Array3Xf::Map(canvas_.pixels().data(), 3, canvas_.width() * canvas_.height());
    }

    BodyPtr body;
    std::shared_ptr<const Model> model = modelOf(body, motionOf(*body, example("range_of_motion.bvh")));
    Frame frame = play(model, 24).back();
    ShotSpace space{*model};
    Camera camera = Orbit::framing(*body, space, Subject::Body, 4.0 / 3).camera(*body, space, frame);

private:
    OffscreenContext context_;
    Renderer renderer_;
    Canvas canvas_;
};

Eigen::Index changedPixels(const Eigen::Array3Xf& a, const Eigen::Array3Xf& b) {
    return ((a - b).abs().colwise().maxCoeff() > 0.05F).count();
}

TEST_CASE("paint, clay, wires, selection and muscle colours each change what they should") {
    Studio studio;
    Display skin;
    const Eigen::Array3Xf plain = studio.picture(skin);
    const auto paintedWith = [&](const Vec4f& colour) {
        Display painted;
        painted.paint = std::make_shared<const std::vector<Vec4f>>(studio.frame.shown().size(), colour);
        return studio.picture(painted);
    };
    CHECK(changedPixels(paintedWith({0, 1, 0, 0}), plain) == 0);
    const Eigen::Array3Xf green = paintedWith({0, 1, 0, 1});
    const Eigen::Index skinPixels = (green.row(1) > green.row(0) + 0.1F).count();
    CHECK(skinPixels > 500);
    Display clay;
    clay.clay = true;
    const auto rednessOf = [](const Eigen::Array3Xf& picture) {
        return (picture.row(0) > picture.row(2) + 0.1F).count();
    };
    CHECK(rednessOf(plain) > skinPixels / 2);
    CHECK(rednessOf(studio.picture(clay)) < skinPixels / 20);
    skin.wireframe = true;
    CHECK(changedPixels(studio.picture(skin), plain) > skinPixels / 10);

    Display muscles;
    muscles.layers = {false, true, false};
    const Eigen::Array3Xf tissue = studio.picture(muscles);
    for (const MuscleColour colour : {MuscleColour::Activation, MuscleColour::Length}) {
        Display coloured = muscles;
        coloured.muscleColour = colour;
        CHECK(changedPixels(studio.picture(coloured), tissue) > skinPixels / 4);
    }
    muscles.solo = true;
    CHECK(changedPixels(studio.picture(muscles), tissue) == 0);
    muscles.selectedMuscles = {0};
    Display nothing;
    nothing.layers = {false, false, false};
    const Eigen::Array3Xf empty = studio.picture(nothing);
    CHECK(changedPixels(studio.picture(muscles), empty) > 0);
    CHECK(changedPixels(studio.picture(muscles), empty) < changedPixels(tissue, empty) * 2 / 3);
    muscles.solo = false;
    for (int m = 1; m < count(studio.body->muscleNames); ++m) muscles.selectedMuscles.push_back(m);
    CHECK(changedPixels(studio.picture(muscles), tissue) > skinPixels / 4);
}

TEST_CASE("a draft is close to the full picture, and leaves the next picture as it was") {
    Studio studio;
    studio.space.floor = studio.space.bounds.min().y();
    Display display;
    const Eigen::Array3Xf full = studio.picture(display);
    display.isDraft = true;
    const Eigen::Array3Xf draft = studio.picture(display);
    CHECK(changedPixels(draft, full) > 0);
    CHECK(changedPixels(draft, full) < full.cols() / 40);
    CHECK((studio.picture({}) == full).all());
}

BODY_TEST_CASE("a draft shows as much of the relief as the full picture does") {
    Studio studio(wholeBodyFile());
    studio.camera.distance /= 3;
    REQUIRE(!studio.frame.detail.empty());
    Display draft;
    draft.isDraft = true;
    const std::array pictures{studio.picture({}), studio.picture(draft)};
    studio.frame.detail.clear();
    const float relief = (studio.picture({}) - pictures[0]).abs().sum();
    CHECK(relief > 1);
    CHECK((studio.picture(draft) - pictures[1]).abs().sum() == doctest::Approx(relief).epsilon(0.3));
}

BODY_TEST_CASE("a fascia pales the belly under it, which still shows through its edges") {
    Studio studio(wholeBodyFile());
    const int vastus = muscleNamed(*studio.body, "vastus_lateralis_l");
    const Muscle& belly = studio.body->anatomy.muscles[vastus];
    studio.camera.target = studio.frame.sections[belly.firstSection + belly.rows() / 3].centre.cast<double>();
    studio.camera.orientation = fromRotationVector(kPi / 2 * Vec3::UnitY());
    studio.camera.distance /= 5;
    for (const bool isDraft : {false, true}) {
        INFO(isDraft);
        Display display;
        display.layers = {false, true, false};
        display.solo = true;
        display.isDraft = isDraft;
        display.selectedMuscles = {vastus};
        const Eigen::Array3Xf bare = studio.picture(display);
        display.selectedMuscles.push_back(muscleNamed(*studio.body, "iliotibial_tract_l"));
        const Eigen::Array3Xf veiled = studio.picture(display);
        const Eigen::ArrayXf paling = (bare.row(0) > 2 * bare.row(1)).select(veiled.row(1) - bare.row(1), 0);
        const float most = paling.maxCoeff();
        CHECK(most > 0.1F);
        const Eigen::Index covered = (paling > 0.15F * most).count();
        CHECK(covered > 200);
        CHECK((paling > 0.6F * most).count() < covered * 4 / 5);
    }
}

TEST_CASE("a ray picks the place on the skin that a search tree finds") {
    const Studio studio;
    const TriangleTree tree({studio.frame.shown(), studio.model->surface->skin.mesh().triangles});
    const Vec3f eye = studio.camera.eye().cast<float>();
    for (int t = 0; t < count(tree.mesh().triangles); t += 97) {
        const Vec3f ray =
            (SkinPatch{studio.model->surface->skinTriangles[t]}.centre(*studio.model->surface, studio.frame) - eye)
                .normalized();
        const std::optional<SkinPatch> patch = pickSkin(*studio.model->surface, studio.frame, eye, ray);
        REQUIRE(patch);
        CHECK((patch->centre(*studio.model->surface, studio.frame) - tree.cast(eye, ray)->position).norm() < 1e-3);
    }
    CHECK(!pickSkin(*studio.model->surface, studio.frame, eye, eye.normalized()));
}

TEST_CASE("a shifted lens picks along the ray that it draws") {
    const Camera camera{{1, 2, 3}, fromRotationVector(Vec3(0.3, -1, 0.2)), 2, {0.1, 10}, 0.4, {0.15, -0.3}};
    const Vec3f point = (camera.eye() + 3 * camera.ray({0.25, 0.9}, 1.5)).cast<float>();
    const Vec3f drawn = (camera.viewProjection(1.5) * point.homogeneous()).hnormalized();
    CHECK((drawn.head<2>() - Vec2f(-0.5F, 0.8F)).norm() < 1e-5F);
}

}  // namespace
}  // namespace sinew::test
