// The button that saves the present view as a report.

import { addressWith, getBytes, Icon, Menu, reasonOf, save, textSetting, useState } from "runboard";

const viewName = textSetting("view");

function ReportForm({ close }: { close(): void }) {
  const [title, setTitle] = useState(viewName.value);
  const [state, setState] = useState<{ isBusy?: boolean; fault?: string }>({});
  const download = async () => {
    setState({ isBusy: true });
    try {
      const html = await getBytes("data/plugin/report/report", {
        view: addressWith({}),
        title: title.trim() || undefined,
      });
      save(new Blob([html], { type: "text/html" }), title.trim() || "report", "html");
      close();
    } catch (error) {
      setState({ fault: reasonOf(error) });
    }
  };
  return (
    <div class="rb-form" style={{ width: "300px" }}>
      <p class="rb-muted">
        One HTML file with this view's jobs, findings and scalar charts. It opens without a server.
      </p>
      <input
        class="rb-input"
        aria-label="Title of the report"
        placeholder="Title"
        value={title}
        onInput={(event) => setTitle(event.currentTarget.value)}
      />
      <button type="button" class="rb-button" disabled={state.isBusy} onClick={download}>
        Save report
      </button>
      {state.fault && <p role="alert">{state.fault}</p>}
    </div>
  );
}

export const HeaderTools = () => (
  <Menu
    label="Report"
    look="rb-quiet"
    face={
      <>
        <Icon name="page" /> Report
      </>
    }
  >
    {(close) => <ReportForm close={close} />}
  </Menu>
);
