# How a job is run, and what happens before and after all of them.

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
    WORKERS.run(order, tell)
    for edited in edited_since_digest(SCRIPTS / f"{task.script}.py", *task.loaded):
        raise order.failure(f"{edited} was edited during the run. Run again.")
    for path in outputs.values():
        if path.parent.name in ("tables", "figures") and "stages" not in path.parts[2:]:
            Ledger(path.parts[1]).record(path)


def current_files():
    jobs = workflow.dag.jobs
    return {Path(f) for job in jobs if workflow.dag.noneedrun_finished(job) for f in job.output}


def possible_targets():
    yield from ("all", "audit", "literature", *STUDIES)
    yield from (f"results/{name}/{file}" for name in STUDIES for file in STUDY_FILES)
    for plan in PLANS.values():
        yield from (*plan.table_files, *plan.figure_files(*FORMATS))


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
    take_over(logger, Run(current_files, possible_targets))


onstart:
    try:
        RUNNING.acquire()
    except Timeout:
        sys.exit("Another run is at work in this folder.")
    drop_idle_rate_limit(workflow.scheduler)


onsuccess:
    # With tuning switched off, say, the old tuning table would pass for a current one.
    current = current_files()
    for name, study in STUDIES.items():
        is_listed = Path(f"results/{name}/stages/properties.txt") in current
        plans = parts(study) if is_listed else study.possible_parts
        kept = {path for plan in plans for path in plan.standing_files}
        Ledger(name).remove_all_but(kept | {Path(f"results/{name}/tables/audit.csv")})
