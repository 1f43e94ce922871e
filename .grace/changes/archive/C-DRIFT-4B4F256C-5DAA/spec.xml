<GraceChangeSpec graceVersion="4.0" status="applied">
  <C-DRIFT-4B4F256C-5DAA>
    <Summary>The report draws the architecture rules</Summary>
    <Goals>
      <Goal>Let M-REPORT depend on M-ARCHITECTURE.</Goal>
    </Goals>
    <Constraints>Only what the plan lists may change in .grace/.</Constraints>
    <NonGoals>Any other module, path or dependency.</NonGoals>
    <AcceptanceCriteria>
      <Criterion>The plan's target assertions hold.</Criterion>
    </AcceptanceCriteria>
    <AffectedAreas>
      <M-ARCHITECTURE />
      <M-REPORT />
    </AffectedAreas>
    <VerificationIntent>Run doubled-graph check.</VerificationIntent>
  </C-DRIFT-4B4F256C-5DAA>
</GraceChangeSpec>
