export const TUTORIAL = 'Timmis, Tutorial on Artificial Immune Systems';
