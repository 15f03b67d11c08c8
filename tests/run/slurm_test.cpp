// Slurm's commands are mocks here. tests/slurm/run uses a real cluster.
#include "tests/run/program_test.h"

namespace rastersim {
namespace {

/// The job is in a hidden partition of another cluster, and runs only after squeue has shown it once.
class slurm_mock : public program_test {
protected:
    slurm_mock() {
        shell("mkdir bin");
        write("bin/scontrol", "#!/bin/sh\necho 'MaxArraySize            = 1001'\n");
        write("bin/scancel", "#!/bin/sh\n! env | grep ^SCANCEL_\n");
        write("bin/sbatch",
              "#!/bin/sh\necho 'sbatch: a notice' >&2; echo '7;far'; ! env | grep ^SBATCH_WAIT=\n");
        write("bin/squeue", R"(#!/bin/sh
echo 'CLUSTER: far'
case "$SQUEUE_PARTITION $*" in ' --all '*--clusters=far) ;; *) exit ;; esac
echo 7_0
cd s/slurm && SLURM_ARRAY_TASK_ID=0 sh job.sh >task-0.log
)");
        shell("chmod +x bin/*");
    }
    const std::string sweep = "PATH=$PWD/bin:$PATH rastersim sweep scene.cmds --out s --slurm";
};

TEST_F(slurm_mock, no_partition_or_environment_default_hides_the_job) {
    const std::string environment = "SQUEUE_PARTITION=other SCANCEL_INTERACTIVE=true SBATCH_WAIT=1 ";
    EXPECT_THAT(shell(environment + sweep), HasSubstr("Slurm job 7 runs 1 points"));
    EXPECT_THAT(shell(sweep + " --frames 1"), HasSubstr("Slurm job 7 runs 1 points"));
}

TEST_F(slurm_mock, a_users_script_or_log_is_not_overwritten) {
    for (const std::string name : {"job.sh", "task-0.log"}) {
        shell("rm -rf s; mkdir -p s/slurm; echo mine >s/slurm/" + name);
        EXPECT_THAT(shell(sweep, 2), HasSubstr(name + ": refusing to overwrite"));
        EXPECT_EQ(read("s/slurm/" + name), "mine\n");
    }
}

}  // namespace
}  // namespace rastersim
