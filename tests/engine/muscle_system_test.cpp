#include "engine/output/bake/muscle_meshes.hpp"
#include "engine/output/bake/shot.hpp"
#include "engine/rigging/flesh/underlay.hpp"
#include "solvers/muscle/muscle_solver.hpp"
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
    const std::vector<Frame> frames = play(modelOf(body, drop, {{"skin.definition", "0"}}), 48);  // which fades slowly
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
        CHECK(swing.max()[0] > (hasData() ? 0.001 : 0.0005));  // the example human rebounds less
        CHECK(late < 1e-4);
    }
}

TEST_CASE("flesh carries a muscle aside, and flattens it, at its own volume and between its attachments") {
    const BodyPtr body = bodyOf(example("arm.fbx"));
    const Anatomy& anatomy = body->anatomy;
    const Lattice& lattice = body->flesh->lattice;
    const Muscle& biceps = anatomy.muscles[muscleNamed(*body, "biceps_long_head_l")];
    const int middle = biceps.firstSection + biceps.rows() / 2;
    const TubeSection& rest = anatomy.restSections[middle];
    const Vec3f shift = 0.004F * rest.wideAxis;
    std::vector<TubeSection> sections = anatomy.restSections;
    body->underlay->squash.apply(anatomy, lattice, std::vector(lattice.nodes.size(), shift), sections);
    CHECK((sections[middle].centre - rest.centre - shift).norm() < 1e-4);
    std::vector<Vec3f> moves;  // that shift, and a pure shear about the belly's middle
    for (const Vec3f& node : lattice.nodes) {
        const Vec3f offset = node / body->flesh->scale - rest.centre;
        moves.emplace_back(shift + 0.25F * offset.dot(rest.wideAxis) * rest.wideAxis -
                           0.2F * offset.dot(rest.narrowAxis()) * rest.narrowAxis());
    }
    sections = anatomy.restSections;
    body->underlay->squash.apply(anatomy, lattice, moves, sections);
    CHECK(sections[middle].radii.x() / rest.radii.x() == doctest::Approx(1.25).epsilon(0.03));
    CHECK(sections[middle].radii.y() / rest.radii.y() == doctest::Approx(0.8).epsilon(0.03));
    CHECK(sections[biceps.firstSection].centre == anatomy.restSections[biceps.firstSection].centre);
    const TriangleMesh& mesh = anatomy.surfaces[&biceps - anatomy.muscles.data()].rest;
    CHECK(enclosedVolume(anatomy.surfacePoints(muscleNamed(*body, biceps.name), sections), mesh.triangles) /
              enclosedVolume(mesh.points, mesh.triangles) ==
          doctest::Approx(1).epsilon(0.005));
}

BODY_TEST_CASE("flesh that is drawn in does not carry a thin muscle through the ribs that it lies on") {
    const BodyPtr body = wholeBody();
    const Anatomy& anatomy = body->anatomy;
    const Lattice& lattice = body->flesh->lattice;
    const Muscle& slip = anatomy.muscles[muscleNamed(*body, "serratus_anterior_rib_7_l")];
    const int middle = slip.firstSection + slip.rows() / 2;
    const Vec3f& rest = anatomy.restSections[middle].centre;
    const Vec3f inward = -0.01F * body->figure.skin.nearest(rest).normal;
    std::vector<TubeSection> sections = anatomy.restSections;
    body->underlay->squash.apply(anatomy, lattice, std::vector(lattice.nodes.size(), inward), sections);
    CHECK((sections[middle].centre - rest).norm() < inward.norm() / 2);
}

BODY_TEST_CASE("a shoulder blade's tip slides around the ribs as the arm rises or reaches, and does not wing") {
    const BodyPtr body = wholeBody();
    const std::vector<Bone>& bones = body->anatomy.bones;
    const auto blade = std::ranges::find(bones, "scapula_l", &Bone::name);
    const Vec3 tip =
        std::ranges::min(blade->mesh.points, {}, [](const Vec3f& point) { return point.y(); }).cast<double>();
    const auto seenFrom = [&](const Bone& bone, std::span<const Rigid> placements) {
        return placements[&bone - bones.data()].inverse() * (placements[blade - bones.begin()] * tip);
    };
    const auto gapToRibs = [&](std::span<const Rigid> placements) {
        double gap = 1;
        for (const Bone& bone : bones) {
            if (!bone.name.starts_with("rib_")) continue;
            const Vec3f seen = seenFrom(bone, placements).cast<float>();
            for (const Vec3f& point : bone.mesh.points) gap = std::min<double>(gap, (point - seen).norm());
        }
        return gap;
    };
    const double gapAtRest = gapToRibs(std::vector<Rigid>(bones.size()));
    const Bone& rib = *std::ranges::find(bones, "rib_7_l", &Bone::name);
    for (const std::string clip : {"cmu_jumping_jacks", "boxing"}) {
        INFO(clip);
        const auto model = modelOf(body, motionOf(*body, clipFile(clip)));
        const ShotSegment segment(*model, 0);
        double slide = 0;
        double widestGap = 0;
        for (int eighth = 0; eighth < 32; ++eighth) {
            StepPose pose;
            pose.set(*model, segment, eighth / 8.0);
            slide = std::max(slide, (seenFrom(rib, pose.bones) - tip).norm());
            widestGap = std::max(widestGap, gapToRibs(pose.bones));
        }
        CHECK(slide > 0.04);
        CHECK(widestGap < gapAtRest + 0.015);
    }
}

BODY_TEST_CASE("in hard clips muscles keep their volume and their attachments, out of each other and under the skin") {
    const BodyPtr body = wholeBody();
    const Anatomy& anatomy = body->anatomy;
    for (const std::string& clip : variants({"accad_run", "accad_crouch", "boxing", "mass_cartwheel"})) {
        INFO(clip);
        const auto model = modelOf(body, motionOf(*body, clipFile(clip)));
        DepthTally outside;
        double volumeError = 0;
        double exportError = 0;
        float straying = 0;
        const auto measure = [&](const Frame&, const Frame& frame, const Frame&) {
            if (frame.number % 6 != 0) return;
            const std::vector<std::vector<Vec3f>> meshes = muscleMeshes(*model, frame);
            measureShowThrough(*model, frame, meshes, outside);
            for (int m = 0; m < count(meshes); ++m) {
                const auto& [rest, triangles] = anatomy.surfaces[m].rest;
                exportError = std::max(
                    exportError, std::abs(enclosedVolume(meshes[m], triangles) / enclosedVolume(rest, triangles) - 1));
            }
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
        CHECK(exportError < 0.03);
        CHECK(straying < 2);
    }
}

DATA_TEST_CASE("the iliotibial tract lies on the vastus lateralis, on a lean thigh and on a heavy one") {
    for (const std::string name : {"body/body.glb", "figures/fighter.fbx", "figures/heavy.fbx"}) {
        const BodyPtr body = bodyOf(data(name));
        const TriangleTree vastus(body->anatomy.surfaces[muscleNamed(*body, "vastus_lateralis_l")].rest);
        const Muscle& tract = body->anatomy.muscles[muscleNamed(*body, "iliotibial_tract_l")];
        for (int row = 2; row <= 6; ++row) {
            const float gap = vastus.nearest(tract.strands[1].rest[row].position.cast<float>()).distance;
            INFO(name, " ", row, " ", gap);
            CHECK((gap > 0 && gap < 0.008F));
        }
    }
}

BODY_TEST_CASE("in a deep squat the vastus lateralis lifts the iliotibial tract, and does not swell through it") {
    const BodyPtr body = wholeBody();
    const Frame frame = Simulator(modelOf(body, motionOf(*body, clipFile("accad_crouch")))).simulate(90);
    const int m = muscleNamed(*body, "vastus_lateralis_l");
    const TriangleTree vastus(
        {body->anatomy.surfacePoints(m, frame.sections), body->anatomy.surfaces[m].rest.triangles});
    const Muscle& tract = body->anatomy.muscles[muscleNamed(*body, "iliotibial_tract_l")];
    for (const int fibre : {1, 2}) {
        for (int row = 3; row <= 6; ++row) {  // higher up, the tensor lies between them
            const TubeSection& section = frame.sections[tract.firstSection + fibre * tract.rows() + row];
            const float gap = vastus.nearest(section.centre).distance;
            INFO(fibre, " ", row, " ", gap);
            CHECK((gap > -section.radii.y() && gap < 0.008F));
        }
    }
}

BODY_TEST_CASE("an aponeurosis covers the face that a belly turns to the skin, on either side of the body") {
    const BodyPtr body = wholeBody();
    for (const char* name : {"rectus_femoris_l", "rectus_femoris_r"}) {
        const int m = muscleNamed(*body, name);
        INFO(body->muscleNames[m]);
        const MuscleSurface& surface = body->anatomy.surfaces[m];
        const std::vector<Vec3f> normals = pointNormals(surface.rest.points, surface.rest.triangles);
        const int along = 2 * body->anatomy.muscles[m].rows() - 1;
        int covered = 0;
        for (int p = along * 5 / 8; p < count(normals); p += along) {
            if (surface.fibreCoordinates[p].y() > 0.5F) continue;
            CHECK(normals[p].z() > 0.7F);
            ++covered;
        }
        CHECK(covered == 1);  // at its pointed end
    }
}

BODY_TEST_CASE("in a deep squat the muscles bend, and little of their surface crumples") {
    const BodyPtr body = wholeBody();
    const auto model = modelOf(body, motionOf(*body, clipFile("accad_crouch")));
    const std::vector<std::vector<Vec3f>> meshes = muscleMeshes(*model, Simulator(model).simulate(90));
    const auto turnAt = [](std::span<const Vec3f> points, int p) {
        return angleBetween((points[p] - points[p - 1]).cast<double>(), (points[p + 1] - points[p]).cast<double>());
    };
    double crumpled = 0;  // where the fibres turn more sharply than at rest [m^2]
    for (int m = 0; m < count(meshes); ++m) {
        const auto& [rest, triangles] = body->anatomy.surfaces[m].rest;
        const std::vector<float> areas = pointAreas(rest, triangles);
        const int along = 2 * body->anatomy.muscles[m].rows() - 1;
        for (int p = 0; p < count(rest); ++p)
            if (p % along != 0 && (p + 1) % along != 0)
                crumpled += areas[p] * smoothstep(15 * kDegree, 60 * kDegree, turnAt(meshes[m], p) - turnAt(rest, p));
    }
    MESSAGE((1e4 * crumpled), " cm^2");
    CHECK(crumpled < 0.03);
}

TEST_CASE("a muscle that feels no inertia of its own is shaken by its neighbours, unless it touches nothing") {
    const BodyPtr body = bodyOf(example("arm.fbx"));
    const MotionPtr shaken = scripted(*body, 1, [](double time, LocalPose& pose) {
        pose[0].translation.z() = 0.02 * std::pow(std::sin(4 * kPi * time), 2);
    });
    const Muscle& biceps = body->anatomy.muscles[muscleNamed(*body, "biceps_long_head_l")];
    const auto swayWith = [&](const char* contact) {
        const auto model = modelOf(body, shaken,
                                   {{"muscles.*.activation", "0"},
                                    {"muscles.biceps_long_head_l.jiggle", "0"},
                                    {"muscles.biceps_long_head_l.contact", contact}});
        Simulator simulator(model, true);
        float sway = 0;
        for (int number = 1; number <= 12; ++number) {
            const Frame frame = simulator.simulate(number);
            const Vec3f& middle = frame.muscleSteps->back().sways[biceps.firstSection + biceps.rows() / 2];
            sway = std::max(sway, middle.norm());
        }
        return sway;
    };
    CHECK(swayWith("1") > 5e-4);
    CHECK(swayWith("0") < 5e-5);
}

BODY_TEST_CASE("arms held level fire the middle deltoid, and hanging arms do not") {
    const BodyPtr body = wholeBody();
    const DeformJoints::LimbJoints& arm = body->figure.deformJoints.limb(LimbType::Arm, kLeft);
    const auto activationTowards = [&](const Vec3& way) {
        const MotionPtr motion =
            holding(*body, {{arm.joints.upper, rotationBetween(arm.frames.upper * Vec3::UnitX(), way)},
                            hingeAt(*body, LimbType::Arm, kLeft, 5 * kDegree)});
        return play(modelOf(body, motion), 1)[0].activations[muscleNamed(*body, "deltoid_middle_l")];
    };
    CHECK(activationTowards(Vec3::UnitX()) > 0.15);
    CHECK(activationTowards({0.15, -1, 0}) < 0.08);
}

BODY_TEST_CASE("the shoulder's moment under a level arm is that of its weight") {
    const BodyPtr body = wholeBody();
    const Figure& figure = body->figure;
    const DeformJoints::LimbJoints& arm = figure.deformJoints.limb(LimbType::Arm, kLeft);
    const MotionPtr motion =
        holding(*body, {{arm.joints.upper, rotationBetween(arm.frames.upper * Vec3::UnitX(), Vec3::UnitX())},
                        hingeAt(*body, LimbType::Arm, kLeft, 0)});
    const Pose pose = toPose(figure.character.skeleton, motion->sample(motion->takeAt(0), 0));
    const JointEfforts efforts = InverseDynamics(figure).efforts({pose, pose, pose}, 0.06, Vec3::Zero());
    // Dempster's cadavers (1955): an arm is 5% of the body, with its centre 0.53 of the way from shoulder to wrist.
    const double weight =
        1000 * kGravity * enclosedVolume(figure.character.surface.points, figure.skin.mesh().triangles);
    CHECK(efforts.moments[arm.joints.upper].z() ==
          near(0.05 * weight * 0.53 * arm.joints.length(figure.character.skeleton), 0.3));
    CHECK(efforts.bearing[body->rootJoint] == near(1, 1e-3));
}

BODY_TEST_CASE("the ground is still under a figure that leaps along it, and is mostly in the air") {
    const BodyPtr body = wholeBody();
    const MotionPtr leaps = scripted(*body, 3, [](double time, LocalPose& pose) {
        const double flight = std::clamp(std::fmod(time, 1.0) / 0.6, 0.0, 1.0);
        pose[0].translation = {0, 1.8 * flight * (1 - flight), 1.5 * (std::floor(time) + flight)};
    });
    CHECK(InverseDynamics(body->figure).groundVelocity(*leaps).norm() < 1e-6);
}

BODY_TEST_CASE("in a deep bend the tibia stays out of the femur, and at the ankle") {
    const BodyPtr body = wholeBody();
    const Frame frame =
        play(modelOf(body, holding(*body, {hingeAt(*body, LimbType::Leg, kLeft, 160 * kDegree)})), 1)[0];
    const std::vector<Bone>& bones = body->anatomy.bones;
    const auto femur = std::ranges::find(bones, "femur_l", &Bone::name) - bones.begin();
    const auto tibia = std::ranges::find(bones, "tibia_l", &Bone::name) - bones.begin();
    const TriangleTree thigh(bones.at(femur).mesh);
    const Rigid toThigh = frame.bones[femur].inverse() * frame.bones.at(tibia);
    float least = 1;
    for (const Vec3f& point : bones[tibia].mesh.points)
        least = std::min(least, thigh.nearest((toThigh * point.cast<double>()).cast<float>()).distance);
    CHECK(least > -0.005);
    CHECK(least < 0.01);
    const int ankle = body->figure.tetrapod.legs[kLeft].end;
    const Vec3 atRest = body->figure.jointPosition(ankle);
    CHECK((frame.bones[tibia] * atRest - frame.joints[ankle] * atRest).norm() < 1e-3);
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
    CHECK(automatic[18].activations[biceps] > 0.08);  // the forearm's weight is a small load
    CHECK(automatic[18].activations[biceps] > 2 * automatic[18].activations[triceps]);
    const auto with = [&](const Assignments& settings) {
        return play(modelOf(body, curl, settings), 19).back().activations[biceps];
    };
    CHECK(with({{"muscles.*.firing_curve", "0:0 1:0.02"}}) <= 0.02);
    CHECK(with({{"muscles.*.rise_time", "1 s"}}) < automatic[18].activations[biceps] / 2);
    CHECK(with({{"muscles.*.keys", "10:0 19:0.625 30:1"}}) == near(0.625, 1e-6));
    CHECK(with({{"muscles.*.keys", "10:0 19:0.625"}, {"muscles.*.activation", "0.25"}}) == 0.25);
}

}  // namespace
}  // namespace sinew::test
