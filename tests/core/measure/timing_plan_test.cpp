#include "measure/timing_plan.hpp"

#include "harness/sandbox.hpp"
#include "names/names.hpp"

namespace warpbench::test {
namespace {

std::string launch_of_k(std::string_view name, std::string_view more = "") {
    return fmt::format("[launch.{}]\nkernel = 'k'\ngrid = 'N'\nblock = 32\n{}\n", name, more);
}

Project project_from(const std::string& text) {
    return must(parse_project(text, "/p/k.warpbench.toml"));
}

class PlanningATiming : public testing::Test {
protected:
    KernelInProject in(const Project& project) const { return {toolkit_, build_, kernel_, project}; }
    TimingPlan plan(const Project& first, const Project& second, const LaunchWish& wish = {},
                    const std::vector<std::string>& assignments = {}) const {
        return must(
            plan_timing(in(first), in(second), {leading_launch(in(first), in(second), wish).value()}, assignments));
    }
    std::string chosen(const Project& project, const LaunchWish& wish) const {
        return choose_launch(project.launches, kernel_, wish).value_or(LaunchSpec{"none"}).name;
    }

    const Toolkit toolkit_;
    const std::shared_ptr<const Build> build_ = std::make_shared<const Build>();
    const Function kernel_ = named_function("_Z1kPf");
};

TEST_F(PlanningATiming, AGuessIsChosenOnlyWhereItIsAllowedOrNamed) {
    const Project project =
        project_from("[params]\nN = 1\n[launch.other]\nkernel = 'j'\ngrid = 1\nblock = 1\n" +
                     launch_of_k("guessed", "guess = true") + launch_of_k("small") + launch_of_k("big"));
    EXPECT_EQ(chosen(project, {}), "guessed");
    EXPECT_EQ(chosen(project, {"big"}), "big");
    EXPECT_EQ(chosen(project, {"other"}), "guessed");
    EXPECT_EQ(chosen(project, LaunchWish::named_or_confirmed("")), "small");
    EXPECT_EQ(chosen(project, LaunchWish::named_or_confirmed("guessed")), "guessed");
    EXPECT_EQ(chosen(project, LaunchWish::named_or_confirmed("other")), "none");
    EXPECT_EQ(choose_launch(project.launches, kernel_)->kernel, "_Z1kPf");
}

TEST_F(PlanningATiming, EachFileTakesItsOwnLaunchAndParameters) {
    const Project a = project_from("[params]\nN = 1\n" + launch_of_k("small") + launch_of_k("big"));
    const Project b = project_from("[params]\nN = 2\n" + launch_of_k("own") + launch_of_k("big"));
    const TimingPlan both = plan(a, b);
    EXPECT_EQ(both.first.spec.name, "small");
    EXPECT_EQ(both.second->spec.name, "own");
    EXPECT_EQ(both.first.parameters.at("N"), Number(std::int64_t{1}));
    EXPECT_EQ(both.second->parameters.at("N"), Number(std::int64_t{2}));

    const TimingPlan asked = plan(a, b, {"big"}, {"N=7"});
    EXPECT_EQ(asked.second->spec.name, "big");
    EXPECT_EQ(asked.second->parameters.at("N"), Number(std::int64_t{7}));
}

TEST_F(PlanningATiming, AFileWithNoLaunchTakesTheOthersWhicheverSideItIs) {
    const Project with = project_from("[params]\nN = 5\n" + launch_of_k("only"));
    const Project without;
    for (const TimingPlan& both : {plan(with, without), plan(without, with)}) {
        EXPECT_EQ(both.first.spec.name, "only");
        EXPECT_TRUE(both.first.runs_as(both.second.value()));
        EXPECT_EQ(both.first.parameters.at("N"), Number(std::int64_t{5}));
    }
    EXPECT_FALSE(leading_launch(in(without), in(without), {}));
}

TEST_F(PlanningATiming, TheOtherSidesGuessDoesNotRunUnasked) {
    const Project confirmed = project_from("[params]\nN = 1\n" + launch_of_k("l"));
    const Project guessed = project_from("[params]\nN = 1\n" + launch_of_k("l", "guess = true"));
    EXPECT_FALSE(plan(confirmed, guessed).second->spec.is_guess);
    EXPECT_TRUE(plan(guessed, guessed).second->spec.is_guess);
}

}  // namespace
}  // namespace warpbench::test
