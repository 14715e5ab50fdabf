from studio.celery import app
from studio.jobs.models import Job, Queue, State
from studio.jobs.sending import MAX_ATTEMPTS, requeue_unfinished
from studio.projects import tasks
from tests.studio.pages import version_url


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
