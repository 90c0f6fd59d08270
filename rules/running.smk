# How a job is run, and what happens before and after all of them.

import os

from filelock import FileLock, Timeout

from mixlens.core.fingerprint import edited_since_digest
from mixlens.project.ledger import Ledger
from running.messages import JobFailedError, Order
from running.terminal import Run, step_name, take_over
from running.workers import Workers

UNREACHED_JOBS_PER_SECOND = 100
WORKERS = Workers()
# Unlike Snakemake's own lock, this one ends with the process, so a killed run can resume.
RUNNING = FileLock(".snakemake/running.lock", blocking=False)


def execute(task, input, output, log):
    def paths(files):
        return [Path(files)] if isinstance(files, str) else [*map(Path, files)]

    def tell(news):
        write = logger.warning if news.is_warning else logger.info
        write(news.text, extra={"step": step_name(log[0])})

    inputs = {name: paths(files) for name, files in input.items()}
    outputs = {name: Path(file) for name, file in output.items()}
    order = Order(task.script, task.settings, inputs, outputs, Path(log[0]))
    with task.attempts.counted():
        WORKERS.run(order, tell)
        for edited in edited_since_digest(SCRIPTS / f"{task.script}.py", *task.loaded):
            raise order.failure(f"{edited} was edited during the run. Run again.")
    for path in outputs.values():
        if path.parts[0] == "results" and "stages" not in path.parts[2:]:
            Ledger(path.parts[1]).record(path)


def current_files():
    done = filter(workflow.dag.noneedrun_finished, workflow.dag.jobs)
    return {Path(file) for job in done for file in job.output if os.path.exists(file)}


def is_finished():
    return all(map(workflow.dag.noneedrun_finished, workflow.dag.jobs))


def possible_targets():
    yield from ("all", "audit", "literature", *STUDIES)
    for name, study in STUDIES.items():
        yield from (f"results/{name}/{file}" for file in STUDY_FILES)
        built = [plan for plan in study.possible_parts if Path("results", plan.key).is_dir()]
        for plan in built or study.possible_parts:
            yield from (*plan.table_files, *plan.figure_files(*FORMATS))


def refuse_results_as_inputs():
    """Call this when every rule is known."""
    writers = [rule for rule in workflow.rules if rule.name != "download"]
    for name in (name for study in STUDIES.values() for name in study.input_digests):
        place = Path(os.path.relpath(Path(name).resolve(), Path.cwd())).as_posix()
        if any(rule.is_producer(place) for rule in writers):
            sys.exit(f"{name}: a run would overwrite it. Move it, and change the config to match.")


def drop_idle_rate_limit(scheduler):
    """Under a limit, each finished job leaves a timer that wakes the scheduler every second.

    After a few hundred jobs that takes a whole core, for a default limit that no run reaches.
    """
    limit = scheduler.job_rate_limiter
    if limit and limit.max_jobs / limit.timespan >= UNREACHED_JOBS_PER_SECOND:
        scheduler.job_rate_limiter = None


def wants_snakemakes_output(shown):
    return shown.dryrun or shown.printshellcmds or shown.verbose or shown.quiet or shown.debug_dag


if workflow.is_main_process and not wants_snakemakes_output(workflow.output_settings):
    take_over(logger, Run(current_files, is_finished, possible_targets))


onstart:
    try:
        RUNNING.acquire()
    except Timeout:
        logger.error("Another run is at work in this folder.")
        sys.exit(1)
    for name in STUDIES:
        for path, copy in Ledger(name).copy_edited():
            logger.warning(f"{path} was edited, and a run may replace it. A copy is {copy}.")
    drop_idle_rate_limit(workflow.scheduler)


onsuccess:
    # With tuning switched off, say, the old tuning table would pass for a current one.
    current = current_files()
    for name, study in STUDIES.items():
        is_listed = Path(f"results/{name}/stages/properties.txt") in current
        plans = parts(study) if is_listed else study.possible_parts
        kept = {path for plan in plans for path in plan.standing_files}
        kept |= {*Path("results", name).glob("*"), Path(f"results/{name}/tables/audit.csv")}
        Ledger(name).remove_all_but(kept)
