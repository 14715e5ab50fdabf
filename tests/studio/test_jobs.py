from studio.celery import app
from studio.jobs.models import Job, Queue, State
from studio.jobs.sending import MAX_ATTEMPTS, requeue_unfinished
from studio.projects import tasks
from tests.studio.pages import draft_url, edit, version_url


def simulate_page(browser, project):
    return browser.get(draft_url(project, "simulate/"))


def test_a_simulation_shows_progress_and_then_ecmp_beside_spraying(browser, project, work):
    waiting = browser.post(draft_url(project, "run/?workload=sync"), follow=True)
    assert "<progress" in waiting.text
    work()
    page = simulate_page(browser, project)
    times = {each.balancing: each.time_s for each in page.context["simulated"].results}
    assert times["ecmp"] > times["spray"]
    assert page.context["run"].steps_done == page.context["run"].steps > 0


def test_a_result_is_shown_only_for_the_wiring_that_it_ran_on(browser, project, work):
    browser.post(draft_url(project, "run/?workload=sync"))
    work()
    assert "simulated" not in edit(browser, project, "pool=gpu", tab="simulate", count="65").context
    assert "simulated" in browser.get(version_url(project, 1, "simulate/")).context


def test_running_twice_at_once_makes_one_job(browser, project):
    for _ in range(2):
        browser.post(draft_url(project, "run/?workload=sync"))
    assert Job.objects.filter(queue=Queue.SLOW).count() == 1


def test_a_running_simulation_stops_when_it_is_cancelled(browser, project, work, monkeypatch):
    report_progress = tasks.report_progress

    def cancel_at_the_third_step(job, done, steps):
        report_progress(job, done, steps)
        if (job.queue, done) == (Queue.SLOW, 3):
            browser.post(draft_url(project, "cancel/?workload=sync"))

    monkeypatch.setattr(tasks, "report_progress", cancel_at_the_third_step)
    browser.post(draft_url(project, "run/?workload=sync"))
    work()
    job = simulate_page(browser, project).context["run"]
    assert (job.state, job.steps_done, job.result) == (State.CANCELLED, 3, None)


def test_a_message_delivered_twice_runs_once(project, work):
    work()
    job = Job.objects.get()
    app.tasks[job.task](job.pk)
    job.refresh_from_db()
    assert (job.state, job.attempts) == (State.DONE, 1)


def test_a_crash_fails_the_job_and_it_can_be_tried_again(browser, project, work, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(tasks, "plan_against", lambda *_: 1 / 0)
        work()
    assert "could not be planned" in browser.get(version_url(project, 1, "bill/")).text
    browser.post(version_url(project, 1, "plan-again/"))
    work()
    assert project.newest_version().summary.gpus == 512


def test_an_interrupted_job_is_queued_again_but_not_for_ever(project):
    for attempts, state in ((1, State.QUEUED), (MAX_ATTEMPTS, State.FAILED)):
        Job.objects.update(state=State.RUNNING, attempts=attempts)
        requeue_unfinished(Queue.QUICK)
        assert Job.objects.get().state == state


def test_renaming_the_design_keeps_its_simulation(browser, project, work):
    browser.post(draft_url(project, "run/?workload=sync"))
    work()
    assert "simulated" in edit(browser, project, "site=0", tab="simulate", name="Hall 3").context
