import gc
import statistics

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget
from scipy import stats

import gausslab
from gausslab.experiments.repeated.bias import GAUSSIAN_CURVE
from gausslab.experiments.sequential.traces import TRACE
from gausslab.ui.theme import look
from tests.ui.driver import LEFT, pixels, rest, until

SAMPLE, BIAS, MEANS, VARIANCES = range(4)


def points(app):
    return app.mark(SAMPLE, "Points").x


def assert_fit_is_drawn(app):
    x = points(app).tolist()
    for name, sd in (("ML", statistics.pstdev(x)), ("Corrected", statistics.stdev(x))):
        curve = app.mark(SAMPLE, name)
        assert curve.y == pytest.approx(stats.norm.pdf(curve.x, statistics.fmean(x), sd), rel=1e-9)


def test_it_opens_on_a_result(app):
    assert app.window.windowTitle().startswith("GaussLab")
    assert len(points(app)) == 5
    assert_fit_is_drawn(app)
    true = app.mark(SAMPLE, "True")
    assert true.y == pytest.approx(stats.norm.pdf(true.x, 3, 1))


@pytest.mark.parametrize("theme", ["Light", "Dark"])
def test_curves_are_in_the_pixels_where_their_data_say(app, theme):
    app.menu(theme)
    app.finish()
    for panel, name, colour in (
        (SAMPLE, "ML", "ml"),
        (BIAS, "Corrected", "corrected"),
        (MEANS, "Running ML", "ml"),
    ):
        plot, mark = app.plot(panel), app.mark(panel, name)
        canvas = QImage(
            plot.size() * 2, QImage.Format.Format_RGB32
        )  # at 200%, a thin line fills whole pixels
        canvas.setDevicePixelRatio(2)
        QWidget.render(plot, canvas)
        image, wanted = pixels(canvas), np.array(look.colour(colour).getRgb()[:3])
        for index in np.linspace(0.35, 0.65, 5) * len(mark.x):
            at = plot.position_of(mark.x[int(index)], mark.y[int(index)]) * 2
            around = image[at.y() - 4 : at.y() + 5, at.x() - 4 : at.x() + 5]
            assert np.abs(around - wanted).sum(axis=2).min() < 60


def test_typing_takes_effect_without_return(app):
    field = app.control("mean").field
    field.selectAll()
    QTest.keyClicks(field, "-2,5e1")
    until(lambda: app.scenario.mean == -25)
    app.type("variance", "4")
    app.type("repeats", "20,000")
    app.finish()
    true = app.mark(SAMPLE, "True")
    assert true.y == pytest.approx(stats.norm.pdf(true.x, -25, 2))
    assert app.session.frame[GAUSSIAN_CURVE].repeats == 20_000


@pytest.mark.parametrize(
    ("name", "text", "reason"),
    [
        ("mean", "1,000", "could mean"),
        ("variance", "-1", "must be from"),
        ("variance", "nan", "not a number"),
        ("n", "2.5", "whole number"),
        ("n", "1e10", "must be from"),
        ("seed", "", "Type a number"),
    ],
)
def test_a_bad_value_is_marked_and_the_last_good_result_stays(app, name, text, reason):
    app.finish()
    before = app.scenario, app.numbers
    app.type(name, text)
    app.settle()
    control = app.control(name)
    assert reason in control.problem.text()
    assert control.problem.isVisible()
    assert (app.scenario, app.numbers) == before
    QTest.keyClick(control.field, Qt.Key.Key_Escape)
    assert not control.problem.isVisible()


def test_a_seed_keeps_all_its_64_bits(app):
    app.type("seed", str(2**64 - 1))
    assert app.scenario.seed == 2**64 - 1


def test_points_are_dragged_added_and_removed(app):
    app.finish()
    before, bias = points(app), app.session.frame[GAUSSIAN_CURVE].sums
    app.drag_point(SAMPLE, (before[2], 0), (5.5, 0))
    assert points(app)[2] == pytest.approx(5.5, abs=0.04)
    assert np.delete(points(app), 2).tolist() == np.delete(before, 2).tolist()
    assert_fit_is_drawn(app)
    assert app.session.frame[GAUSSIAN_CURVE].sums is bias, "dragging a point must not restart the bias run"
    running = app.mark(MEANS, "Running ML", "line")
    assert running.y[:5] == pytest.approx(np.cumsum(points(app)) / np.arange(1, 6))

    plot = app.plot(SAMPLE)
    QTest.mouseDClick(plot.viewport(), LEFT, pos=plot.position_of(0.5, 0.2))
    app.settle()
    assert (app.scenario.n, points(app)[-1]) == (6, pytest.approx(0.5, abs=0.04))
    kept = points(app)[1:].tolist()
    app.right_click(plot, plot.position_of(points(app)[0], 0))
    app.settle()
    assert points(app).tolist() == kept
    assert_fit_is_drawn(app)


def test_a_drag_is_one_undo_step(app):
    app.finish()
    before = points(app)
    app.drag_point(SAMPLE, (before[0], 0), (0.4, 0))
    moved = points(app)
    app.menu("Undo")
    app.settle()
    assert points(app).tolist() == before.tolist()
    assert not app.window.menus.actions["Undo"].isEnabled()
    app.menu("Redo")
    app.settle()
    assert points(app).tolist() == moved.tolist()


def test_axes_hold_still_under_a_slider_and_refit_on_release(app):
    app.finish()
    slider, plot = app.control("mean").slider, app.plot(SAMPLE)
    before, at = plot.scales[0].ends, QPoint(round(8 + (slider.width() - 16) * 0.68), 8)
    QTest.mousePress(slider, LEFT, pos=at)
    app.settle()
    assert app.scenario.mean == pytest.approx(3.6, abs=0.11)
    assert plot.scales[0].ends == before
    QTest.mouseRelease(slider, LEFT, pos=at)
    assert np.mean(plot.scales[0].ends) == pytest.approx(app.scenario.mean)


def test_every_arrow_key_changes_a_slider_of_whole_numbers(app):
    for wanted, key in [
        (6, Qt.Key.Key_Right),
        (7, Qt.Key.Key_Right),
        (6, Qt.Key.Key_Left),
        (5, Qt.Key.Key_Left),
    ]:
        QTest.keyClick(app.control("n").slider, key)
        assert app.scenario.n == wanted


def test_points_move_by_keyboard(app):
    app.finish()
    plot, before = app.plot(SAMPLE), points(app)
    plot.setFocus(Qt.FocusReason.TabFocusReason)
    for key in (Qt.Key.Key_PageDown, Qt.Key.Key_Right):
        QTest.keyClick(plot, key)
        app.settle()
    assert np.sign(points(app) - before).tolist() == [0, 1, 0, 0, 0]
    QTest.keyClick(plot, Qt.Key.Key_Delete)
    app.settle()
    assert points(app).tolist() == np.delete(before, 1).tolist()


def test_the_bias_curve_has_the_command_lines_digits_and_the_exact_theory(app):
    app.finish()
    dots, line = app.mark(BIAS, "ML", "dots"), app.mark(BIAS, "ML", "line")
    assert line.y == pytest.approx((line.x - 1) / line.x)
    assert dots.y.tolist() == gausslab.bias(n=2, max_n=30, threads=1).variance_ml.simulated.tolist()
    band = app.mark(BIAS, "ML", "band")
    exact_error = np.sqrt(2 * (line.x - 1) / 10_000) / line.x
    assert (band.extra - band.y) / 2 == pytest.approx(1.96 * exact_error, rel=0.06)


def test_pause_step_and_resume_change_no_digit(app):
    app.click("New sample")
    until(lambda: app.session.current and app.session.frame[TRACE].done >= 3)
    app.click("Pause")
    app.settle()
    seen, drawn = app.session.frame[TRACE].done, app.session.frame[GAUSSIAN_CURVE].repeats
    rest(100)
    app.click("Step")
    app.click("Step")
    app.click("Back")
    app.settle()
    assert (app.session.frame[TRACE].done, app.session.frame[GAUSSIAN_CURVE].repeats) == (seen + 1, drawn + 1)
    assert app.window.status.text.text().startswith("Paused")
    app.click("Run")
    app.finish()
    seed = app.scenario.seed
    assert app.session.frame[TRACE].last_mean("robbins-monro") == gausslab.sequential(
        seed=seed, power=0.7
    ).last_mean("robbins-monro")
    whole = gausslab.bias(seed=seed, n=2, max_n=30, repeats=app.scenario.repeats)
    assert app.mark(BIAS, "ML", "dots").y.tolist() == whole.variance_ml.simulated.tolist()


def test_a_step_past_the_end_lengthens_the_run(app):
    app.finish()
    app.click("Step")
    app.settle()
    assert (app.session.frame[TRACE].done, app.session.frame[GAUSSIAN_CURVE].repeats) == (1001, 10_001)


def test_hover_reads_out_and_zoom_has_a_way_back(app):
    app.finish()
    plot = app.plot(BIAS)
    at, whole = plot.position_of(2, app.mark(BIAS, "ML", "dots").y[0]), plot.scales
    QTest.mouseMove(plot.viewport(), at)
    assert plot.readout.isVisible()
    assert plot.readout.text().startswith("ML, theory (N−1)/N: 2, 0.")
    app.wheel(plot, at, 480)
    assert plot.scales[0].width < whole[0].width / 2
    assert (plot.position_of(2, app.mark(BIAS, "ML", "dots").y[0]) - at).manhattanLength() <= 2
    QTest.mouseClick(plot.unzoom, LEFT)
    assert plot.scales == whole
    assert not plot.unzoom.isVisible()


def test_a_long_run_shows_its_time_left_and_can_be_cancelled(app):
    app.type("repeats", "1e11")
    until(lambda: "left" in app.window.status.text.text())
    assert app.window.status.bar.isVisible()
    app.click("Reset")
    app.finish()
    assert app.session.frame[GAUSSIAN_CURVE].repeats == 10_000


def test_closing_mid_run_stops_the_worker(app):
    app.type("repeats", "1e11")
    until(lambda: app.session.current and app.session.frame[GAUSSIAN_CURVE].repeats > 10_000)
    assert app.window.close()
    assert not app.session._worker._thread.is_alive()


def test_a_file_shows_its_fit_and_no_truth(app, outside_data):
    app.open(outside_data / "classic" / "michelson1879.csv")
    assert app.numbers["Mean of Speed"] == "852.4"
    assert app.numbers["Corrected standard deviation"] == "79.0105"
    assert app.mark(VARIANCES, "Running ML", "line").y[-1] == pytest.approx(6180.24, rel=1e-12)
    assert not app.window.stage.sidebar.controls["mean"].isVisible()


def test_closing_gives_the_garbage_collector_back(app):
    assert not gc.isenabled()
    assert app.window.close()
    assert gc.isenabled()
