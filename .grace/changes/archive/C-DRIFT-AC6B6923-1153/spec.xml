<GraceChangeSpec graceVersion="4.0" status="applied">
  <C-DRIFT-AC6B6923-1153>
    <Summary>A function for of_paths takes the list of paths as a snapshot</Summary>
    <Goals>
      <Goal>Let M-FRAMEWORKS-PYTHON depend on M-REPO.</Goal>
    </Goals>
    <Constraints>Only what the plan lists may change in .grace/.</Constraints>
    <NonGoals>Any other module, path or dependency.</NonGoals>
    <AcceptanceCriteria>
      <Criterion>The plan's target assertions hold.</Criterion>
    </AcceptanceCriteria>
    <AffectedAreas>
      <M-FRAMEWORKS-PYTHON />
      <M-REPO />
    </AffectedAreas>
    <VerificationIntent>Run doubled-graph check.</VerificationIntent>
  </C-DRIFT-AC6B6923-1153>
</GraceChangeSpec>
