#include "engine/output/bake/muscle_meshes.hpp"
#include "engine/output/bake/shot.hpp"
#include "tests/support/shots.hpp"
#include "tests/support/show_through.hpp"

namespace sinew::test {
namespace {

/// The point of skin that lies over the middle of the muscle.
int skinOver(const Body& body, const std::string& name) {
    const Muscle& muscle = body.anatomy.muscles[muscleNamed(body, name)];
    const auto thickest =
        std::ranges::max(std::span(body.anatomy.restSections).subspan(muscle.firstSection, muscle.rows()), {},
                         [](const TubeSection& section) { return section.radii.prod(); });
    const SurfaceHit hit = body.figure.skin.nearest(thickest.centre);
    int corner = 0;
    hit.weights.maxCoeff(&corner);
    return body.figure.skin.mesh().triangles[hit.triangle][corner];
}

BODY_TEST_CASE("with the elbow at a right angle, firing the biceps raises the skin over it by 3 mm or more") {
    const BodyPtr body = wholeBody();
    const auto skinAt = [&](const char* activation) {
        return play(modelOf(body, bentElbow(*body, kPi / 2),
                            {{"muscles.biceps_long_head_l.activation", activation},
                             {"muscles.biceps_short_head_l.activation", activation}}),
                    4)
            .back()
            .skin;
    };
    const std::vector<Vec3f> relaxed = skinAt("0");
    const std::vector<Vec3f> firing = skinAt("1");
    const std::vector<Vec3f> normals = pointNormals(relaxed, body->character().surface.triangles);
    const int middle = skinOver(*body, "biceps_long_head_l");
    float rise = 0;
    for (int p = 0; p < count(relaxed); ++p)
        if ((relaxed[p] - relaxed[middle]).norm() < 0.05F)
            rise = std::max(rise, normals[p].dot(firing[p] - relaxed[p]));
    MESSAGE("rise: ", 1e3 * rise, " mm");
    CHECK(rise >= 0.003);
}

BODY_TEST_CASE("after a landing thigh and calf jiggle, and settle within a second") {
    const BodyPtr body = wholeBody();
    // A fall of 0.3 m is stopped in 0.1 s, and ends with frame 13.
    const MotionPtr drop = scripted(*body, 2, [](double time, LocalPose& pose) {
        const double falling = std::clamp(time - 0.15, 0.0, 0.25);
        const double braking = std::clamp(time - 0.4, 0.0, 0.1);
        pose[0].translation.y() = kGravity * (-falling * falling / 2 - 0.25 * braking + 1.25 * braking * braking);
    });
    const std::vector<Frame> frames = play(modelOf(body, drop), 48);
    for (const std::string& name : variants({"rectus_femoris_l", "gastrocnemius_medial_l"})) {
        const int p = skinOver(*body, name);
        const auto height = [&](int number) { return frames[number - 1].skin[p].y() - frames.back().skin[p].y(); };
        Eigen::AlignedBox1f swing;
        for (int number = 11; number <= 20; ++number) swing.extend(Eigen::Vector<float, 1>(height(number)));
        float late = 0;
        for (int number = 37; number <= 48; ++number) late = std::max(late, std::abs(height(number)));
        MESSAGE(name, " swings from ", 1e3 * swing.min()[0], " to ", 1e3 * swing.max()[0], " mm, and by ", 1e3 * late,
                " a second later");
        CHECK(swing.min()[0] < -0.003);
        CHECK(swing.max()[0] > 0.001);
        CHECK(late < 1e-4);
    }
}

BODY_TEST_CASE("doubling the substeps moves the simulated skin by under 1 mm RMS") {
    const BodyPtr body = wholeBody();
    for (const std::string& clip : variants({"accad_run", "boxing", "cmu_dance"})) {
        const MotionPtr motion = motionOf(*body, clipFile(clip));
        const int frames = hasData() ? modelOf(body, motion)->shot().last : 96;  // the example clip is long
        const std::vector<Frame> usual = play(modelOf(body, motion), frames);
        const std::vector<Frame> finer =
            play(modelOf(body, motion, {{"solver.substeps", std::to_string(2 * modelOf(body, motion)->substeps())}}),
                 frames);
        double sum = 0;
        for (int f = 0; f < frames; ++f)
            for (const int p : std::span(body->skin.points).first(body->skin.cloth.freeCount))
                sum += (usual[f].skin[p] - finer[f].skin[p]).squaredNorm();
        const double rms = std::sqrt(sum / (frames * body->skin.cloth.freeCount));
        MESSAGE(clip, ": ", 1e3 * rms, " mm");
        CHECK(rms < 0.001);
    }
}

BODY_TEST_CASE("on every clip muscles keep their volume and their attachments, out of each other and under the skin") {
    const BodyPtr body = wholeBody();
    const Anatomy& anatomy = body->anatomy;
    for (const std::string& clip : variants(kClips)) {
        INFO(clip);
        const auto model = modelOf(body, motionOf(*body, clipFile(clip)));
        DepthTally outside;
        double volumeError = 0;
        float straying = 0;
        const auto measure = [&](const Frame&, const Frame& frame, const Frame&) {
            if (frame.number % 6 != 0) return;
            measureShowThrough(*model, frame, muscleMeshes(*model, frame), outside);
            const DualQuaternions blender(body->figure.deformJoints.derive(frame.joints));
            for (const Muscle& muscle : anatomy.muscles) {
                const auto sections = std::span(frame.sections).subspan(muscle.firstSection, muscle.rows());
                if (!muscle.isSheet())
                    volumeError = std::max(volumeError, std::abs(tubeVolume(sections) / muscle.restVolume() - 1));
                for (const int end : {0, muscle.rows() - 1}) {
                    const Vec3 attachment =
                        blender.blend(muscle.strands[0].weights[end]) * muscle.strands[0].rest[end].position;
                    straying = std::max(straying, (sections[end].centre - attachment.cast<float>()).norm() /
                                                      anatomy.restSections[muscle.firstSection + end].radii.norm());
                }
            }
        };
        CHECK(simulateShot(
                  model, model->shot(), true, [](int, int) { return true; }, measure)
                  .penetration.percentile(0.99) < 0.002);
        CHECK(outside.worst < 0.001);
        CHECK(volumeError < 0.01);
        CHECK(straying < 2);
    }
}

TEST_CASE("a flexor fires as the elbow bends, ahead of the move, unless a curve, keys or an override say otherwise") {
    const BodyPtr body = bodyOf(example("arm.fbx"));
    const int biceps = muscleNamed(*body, "biceps_long_head_l");
    const int triceps = muscleNamed(*body, "triceps_lateral_head_l");
    const MotionPtr curl = scripted(*body, 2, [&](double time, LocalPose& pose) {
        const auto [elbow, turn] = hingeAt(*body, LimbType::Arm, kLeft, 2 * smoothstep(0.5, 1.0, time));
        pose[elbow].rotation = turn;
    });
    const std::vector<Frame> automatic = play(modelOf(body, curl), 20);
    CHECK(automatic[5].activations[biceps] < 0.01);
    CHECK(automatic[12].activations[biceps] > 0.03);  // at 0.5 s the elbow is still straight
    CHECK(automatic[18].activations[biceps] > 0.3);
    CHECK(automatic[18].activations[biceps] > 2 * automatic[18].activations[triceps]);
    const auto with = [&](const Assignments& settings) {
        return play(modelOf(body, curl, settings), 19).back().activations[biceps];
    };
    CHECK(with({{"muscles.*.firing_curve", "0:0 1:0.1"}}) <= 0.1);
    CHECK(with({{"muscles.*.rise_time", "1 s"}}) < automatic[18].activations[biceps] / 2);
    CHECK(with({{"muscles.*.keys", "10:0 19:0.625 30:1"}}) == near(0.625, 1e-6));
    CHECK(with({{"muscles.*.keys", "10:0 19:0.625"}, {"muscles.*.activation", "0.25"}}) == 0.25);
}

}  // namespace
}  // namespace sinew::test
