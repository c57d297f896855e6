#include "engine/runtime/simulator.hpp"

#include <omp.h>

#include <utility>

#include "engine/animation/face/face.hpp"
#include "engine/rigging/roles/followers.hpp"
#include "engine/runtime/bone_slips.hpp"
#include "engine/runtime/relief.hpp"
#include "engine/runtime/step.hpp"
#include "engine/runtime/wrinkles.hpp"

namespace sinew {
namespace {

/// Every point: the skin as it is simulated, and all that follows it.
std::vector<Vec3f> dressedSkin(const Model& model, const State& state, const StepPose& pose) {
    const Figure& figure = model.body->figure;
    std::vector<Vec3f> points = state.skin.surface(model, pose, state.flesh);
    figure.followers->move(figure.character, pose.deformJoints, pose.origin, pose.shapeDeltas, model.settings.skinBlend,
                           points);
    return points;
}

/// The face is laid over a finished step, so the body's cloth never sees it.
std::vector<Vec3f> skinWithFace(const Model& model, const State& state, StepPose& pose) {
    const Face& face = *model.face;
    if (!face.isStill()) face.addDeltas(face.poseAt(pose.time), pose.shapeDeltas);
    state.face.addDeltas(model, pose.shapeDeltas);
    return dressedSkin(model, state, pose);
}

/// Times one frame's stages, and records its muscles' steps or replays them.
class FrameRecorder final : public StepObserver {
public:
    FrameRecorder(Frame& frame, const Frame* kept, bool records) : frame_(frame), kept_(kept), records_(records) {}

    const MuscleShapes& muscles(const std::function<const MuscleShapes&()>& advance) override {
        if (kept_ != nullptr) return (*kept_->muscleSteps)[replayed_++];
        const MuscleShapes& shapes = advance();
        if (!records_) return shapes;
        if (!recorded_.empty())
            recorded_.back().resolved = std::vector<TubeSection>();  // only a frame's end shows them
        recorded_.push_back(shapes);
        return shapes;
    }

    void finished(StepStage stage) override {
        const double now = omp_get_wtime();
        const bool isOfMuscles = kept_ == nullptr && stage <= kMuscleStage;
        (isOfMuscles            ? frame_.muscleSeconds
         : stage == kFleshStage ? frame_.fleshSeconds
                                : frame_.skinSeconds) += now - std::exchange(lastTime_, now);
    }

    void close() {
        finished(kSkinStage);
        if (kept_ != nullptr) {
            frame_.muscleSteps = kept_->muscleSteps;
        } else if (records_) {
            frame_.muscleSteps = std::make_shared<const std::vector<MuscleShapes>>(std::move(recorded_));
        }
    }

private:
    Frame& frame_;
    const Frame* kept_;
    bool records_;
    std::vector<MuscleShapes> recorded_;
    int replayed_ = 0;
    double lastTime_ = omp_get_wtime();
};

}  // namespace

Simulator::Simulator(std::shared_ptr<const Model> model, bool keepsMuscleSteps)
    : model_(std::move(model)), keepsMuscleSteps_(keepsMuscleSteps), state_(State()) {}

State& Simulator::state() { return std::any_cast<State&>(state_); }
const State& Simulator::state() const { return std::any_cast<const State&>(state_); }
const SolverTally& Simulator::tally() const { return state().muscles.tally(); }

void Simulator::setModel(std::shared_ptr<const Model> model) {
    if (!model->continues(*model_)) lastNumber_.reset();
    if (model->body != model_->body) {
        hasOldAnatomy_ = hasMuscles_ = true;
        if (!hasFlesh_) lastNumber_.reset();
    }
    if (model != model_) keyed_.reset();
    model_ = std::move(model);
}

void Simulator::takeMuscles(Simulator&& other) {
    state().muscles = std::move(other.state().muscles);
    hasMuscles_ = other.hasMuscles_;
    hasOldAnatomy_ = other.hasOldAnatomy_;
}

void Simulator::relayMuscles(double time, int frame) {
    constexpr double kSettling = 0.17;  // [s]; firing and contacts have caught up by then
    const Model& model = *keyed_;
    const int steps = static_cast<int>(std::ceil(kSettling / model.stepTime()));
    StepPose pose;
    const Vec3 velocity = poseInMotion(model, segment_, time - steps * model.stepTime(), pose);
    state().muscles.reset(model, pose, velocity);
    for (int left = steps - 1; left >= 0; --left) {
        pose.set(model, segment_, time - left * model.stepTime());
        state().muscles.step(model, pose, frame, left % model.substeps() == 0);
    }
}

void Simulator::capture(StepPose& pose, const MuscleShapes& muscles, Frame& frame) const {
    const Model& model = *keyed_;
    frame.origin = pose.origin;
    frame.skin = skinWithFace(model, state(), pose);
    const Rigid toOrigin{Quat::Identity(), -pose.origin};
    frame.bones = pose.bones;
    for (int j = 0; j < count(pose.joints); ++j) frame.joints.push_back(toOrigin * pose.deformJoints[j]);
    frame.sections = muscles.resolved;
    state().flesh.squash(model, frame.sections);
    addSlips(*model.body, pose.slips, frame);
    if (!model.surface->isPlain()) frame.refined = model.surface->deform(frame.skin);
    frame.detail = addRelief(model, pose, muscles, state().flesh, frame.refined.empty() ? frame.skin : frame.refined);
    addCarriedWrinkles(model, frame);
    frame.activations = muscles.activations;
    frame.headroom = state().flesh.headroom();
}

void Simulator::takeGarments(const Simulator& other) { state().garments = other.state().garments; }

void Simulator::dress(Frame& frame, bool leadsIn) {
    if (!keyed_->drape) return;
    const double start = omp_get_wtime();
    state().garments.dress(*keyed_, segment_, leadsIn, frame);
    frame.garmentSeconds = omp_get_wtime() - start;
}

Frame Simulator::redress(const Frame& kept) {
    keyed_ = keyedAt(model_, kept.number, keyed_.get());
    const bool leadsIn = kept.startsSegment || lastNumber_ != kept.number - 1;
    if (leadsIn) segment_ = ShotSegment(*keyed_, keyed_->timeOf(kept.number));
    hasMuscles_ = hasFlesh_ = false;
    Frame frame = kept;
    dress(frame, leadsIn);
    lastNumber_ = kept.number;
    return frame;
}

Frame Simulator::advance(int number, const Frame* kept, std::vector<Frame>* between, const Latest& latest) {
    keyed_ = keyedAt(model_, number, keyed_.get());
    const std::shared_ptr<const Model> first = keyed_;
    const Model& model = *first;
    const double time = model.timeOf(number);
    Frame frame;
    frame.number = number;
    frame.startsSegment =
        kept != nullptr ? kept->startsSegment
                        : !hasMuscles_ || lastNumber_ != number - 1 || model.motion->takeAt(time) != segment_.take();
    lastNumber_.reset();  // a failed step leaves nothing to go on from

    if (std::exchange(hasOldAnatomy_, false) && !frame.startsSegment && kept == nullptr)
        relayMuscles(model.timeOf(number - 1), number);
    hasMuscles_ = kept == nullptr;
    hasFlesh_ = true;
    FrameRecorder recorder(frame, kept, keepsMuscleSteps_);

    const int substeps = model.substeps();
    int steps = substeps;
    StepPose pose;
    if (frame.startsSegment) {
        steps *= static_cast<int>(std::ceil(model.preroll() * model.scene.fps));
        segment_ = ShotSegment(model, time);
        resetState(model, segment_, time - steps * model.stepTime(), recorder, pose, state());
    }
    for (int left = steps - 1; left >= 0; --left) {
        if (const auto edited = latest && !frame.startsSegment ? latest() : model_; edited != model_) {
            setModel(edited);
            keyed_ = keyedAt(model_, number);
        }
        const StepPlace place{time - left * model.stepTime(), number, left % substeps == 0};
        const MuscleShapes& muscles = step(*keyed_, segment_, place, recorder, pose, state());
        for (const int joint : left < substeps ? state().flesh.tangledJoints(model) : std::vector<int>())
            if (std::ranges::count(frame.tangledJoints, joint) == 0) frame.tangledJoints.push_back(joint);
        if (left == 0)
            capture(pose, muscles, frame);
        else if (between != nullptr && !frame.startsSegment)
            capture(pose, muscles, between->emplace_back());
    }
    recorder.close();
    dress(frame, frame.startsSegment);
    for (int s = 1; between != nullptr && model.drape && s < substeps && !frame.startsSegment; ++s)
        state().garments.dressBetween(*keyed_, static_cast<float>(s) / static_cast<float>(substeps),
                                      between->end()[s - substeps]);
    if (!std::ranges::all_of(frame.skin, [](const Vec3f& point) { return point.allFinite(); }))
        throw Error(
            "frame {}: the skin's simulation diverged. Try raising solver.substeps, and check the clip around this "
            "frame.",
            number);
    lastNumber_ = number;
    return frame;
}

}  // namespace sinew
